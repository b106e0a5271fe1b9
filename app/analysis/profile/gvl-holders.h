/* Which code held the GVL while other threads waited for it. Each moment of a wait goes to the
 * threads of the same process that were running then: by their samples where there are any, and
 * otherwise by their states, which tell the thread and the request but not the code. */
#pragma once

#include "analysis/profile/wording.h"

/* A field by which a list is not divided has the value that most of the seconds share, and is
 * TM_NONE if no value has more than half. It is TM_NONE, too, where unknown. */
typedef struct {
  guint32 thread;
  guint32 label;  /* of the outermost request, in TmSession.strings */
  guint32 method; /* the innermost of the program's own, or else the innermost with a file */
  guint32 line;   /* in that method's file */
  double seconds; /* of waiting: two threads that wait together count twice */
} TmGvlHolder;

typedef enum {
  TM_HOLDERS_BY_THREAD,
  TM_HOLDERS_BY_LABEL,
  TM_HOLDERS_BY_METHOD,
  TM_N_HOLDER_LISTS,
} TmHolderList;

typedef struct {
  double waited;      /* seconds; 0 where the session does not tell waits for the GVL */
  double unaccounted; /* of those, for which no holder was seen, as while collection was OFF */
  /* TmGvlHolder, most seconds first. Each list adds up to `waited` less `unaccounted`, so it may
   * have a row whose own field is TM_NONE. */
  GArray *lists[TM_N_HOLDER_LISTS];
} TmGvlHolders;

/* For the waits in a scope. `requests` takes the place of `scope->requests`, unless it is NULL.
 * Takes n log n time, and fails only when cancelled. */
TmGvlHolders *tm_gvl_holders_new(const TmSession *session, const TmScope *scope,
                                 const TmRequestSet *requests, TmProgress *progress,
                                 GError **error);

/* For the whole of some requests. With `unsplit`, for their time in TM_THREAD_WAITING: then what
 * other threads ran need not have delayed them. */
TmGvlHolders *tm_gvl_holders_of_requests(const TmSession *session, const TmRequestSet *requests,
                                         gboolean unsplit, TmProgress *progress, GError **error);

/* For the waits that a view shows, and so within its focus. */
TmGvlHolders *tm_gvl_holders_of_view(const TmStackView *view, TmProgress *progress, GError **error);

/* Sums up TmGvlBlame, for `waited` seconds of waiting. */
TmGvlHolders *tm_gvl_holders_from_blames(const TmSession *session, const GArray *blames,
                                         double waited);

void tm_gvl_holders_free(TmGvlHolders *holders);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmGvlHolders, tm_gvl_holders_free)

static inline const TmGvlHolder *tm_gvl_holder(const TmGvlHolders *holders, TmHolderList list,
                                               guint index)
{
  return &g_array_index(holders->lists[list], TmGvlHolder, index);
}

/* The most telling list: by method if most of the code is known, else by label likewise, else by
 * thread. */
TmHolderList tm_gvl_holders_best_list(const TmGvlHolders *holders);

/* "Mailer#render (mailer.rb:7) in thread “jobs”", as far as it is known. */
char *tm_describe_gvl_holder(const TmSession *session, const TmGvlHolder *holder);

/* Sentences on the chief holders and on what is unaccounted for; NULL if nothing waited. */
char *tm_describe_gvl_holders(const TmSession *session, const TmGvlHolders *holders,
                              TmValueFormatter format);
