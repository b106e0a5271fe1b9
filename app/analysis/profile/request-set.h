/* Some of a session's requests, with those inside them. */
#pragma once

#include "core/scope.h"

/* It never changes. */
typedef struct {
  guint count;   /* that were chosen, without those inside them */
  guint32 n_ids; /* the length of `holds` */
  bool holds[];  /* by id */
} TmRequestSet;

/* `ids` are TmRequestSlice.id, in any order. */
TmRequestSet *tm_request_set_new(const TmSession *session, const guint32 *ids, guint n_ids);

/* `rows` (guint32) are of the session's TM_SLICE_REQUEST. */
TmRequestSet *tm_request_set_of_rows(const TmSession *session, const GArray *rows);

/* What `scope->requests` chooses. The slowest are taken from the finished requests that start in
 * the scope, other than recursive calls, and of equals the earlier. A label alone takes all that
 * reach into the scope. The scope's thread is not considered. */
TmRequestSet *tm_request_set_choose(const TmSession *session, const TmScope *scope);

TmRequestSet *tm_request_set_ref(TmRequestSet *set);
void tm_request_set_unref(TmRequestSet *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmRequestSet, tm_request_set_unref)

/* A `set` of NULL narrows nothing, and so holds even what is in no request. */
static inline gboolean tm_request_set_holds(const TmRequestSet *set, guint32 id)
{
  return !set || (id < set->n_ids && set->holds[id]);
}

/* Whether a request is `outer`, or lies inside it. Both are ids. */
static inline gboolean tm_request_is_within(const TmSession *session, guint32 id, guint32 outer)
{
  while (id > outer)
    id = tm_request_parent(session, id);
  return id == outer;
}

/* Fails with TM_ERROR_UNAVAILABLE, and the reason, if methods cannot be narrowed to requests. */
gboolean tm_session_check_request_stacks(const TmSession *session, GError **error);

/* NULL if there is none. Takes linear time. */
const TmRequestSlice *tm_session_find_request(const TmSession *session, guint32 id);

/* The chosen label, or that of the one chosen request; NULL if there is neither. */
const char *tm_request_choice_label(const TmRequestChoice *choice, const TmSession *session);

/* The same choice in `to`, another reading of the recording `from`; none if it is not in both. */
TmRequestChoice tm_request_choice_carry(const TmSession *from, TmRequestChoice choice,
                                        const TmSession *to);

typedef struct {
  guint32 label; /* in TmSession.strings */
  guint count;
  double seconds;
} TmLabelTotal;

/* A TmLabelTotal for each label that has requests, the one that took most time first. */
GArray *tm_session_list_labels(const TmSession *session);
