/* The part of a session that a view, figure or export covers. */
#pragma once

#include "core/distribution.h"
#include "core/session.h"

/* Some of a session's requests. The zero value chooses none, and narrows nothing. */
typedef struct {
  gboolean has_label;
  guint32 label;  /* in TmSession.strings */
  double slowest; /* only this share of each label's, from the slowest; 0 for all */
  guint32 id;     /* only this one; 0 for any */
} TmRequestChoice;

typedef struct {
  double from, to;          /* on the session's clock, both included; infinite for no bound */
  gboolean all_collections; /* also GCs and requests while collection was OFF */
  guint32 process;          /* TM_NONE for all */
  guint32 thread;           /* TM_NONE for all; applies to methods only */
  TmRequestChoice requests; /* applies to methods only */
} TmScope;

#define TM_SCOPE_WHOLE ((TmScope){-INFINITY, INFINITY, FALSE, TM_NONE, TM_NONE})

static inline gboolean tm_request_choice_is_made(const TmRequestChoice *choice)
{
  return choice->has_label || choice->slowest > 0 || choice->id != 0;
}

static inline gboolean tm_request_choice_equal(const TmRequestChoice *a, const TmRequestChoice *b)
{
  return a->has_label == b->has_label && a->label == b->label && a->slowest == b->slowest &&
         a->id == b->id;
}

/* How many of `count` requests are the slowest `share` of them: at least one, if there are any. */
static inline guint tm_count_slowest(guint count, double share)
{
  return (guint)MIN(ceil(count * share - 1e-9), count);
}

static inline gboolean tm_scope_has_range(const TmScope *scope)
{
  return isfinite(scope->from) || isfinite(scope->to);
}

static inline TmInterval tm_scope_times(const TmScope *scope)
{
  return (TmInterval){scope->from, scope->to};
}

/* The first row that starts at or after `time`; the table's length if none does. */
guint32 tm_gc_table_find(const TmGcTable *gcs, double time);

/* The rows (guint32) of the GCs that start in the scope, in time order. */
GArray *tm_scope_select(const TmScope *scope, const TmSession *session);

TmDistribution tm_gc_distribution(const TmGcTable *gcs, const GArray *rows, TmGcField field);
