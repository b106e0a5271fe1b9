/* The part of a session that a view, figure or export covers. */
#pragma once

#include "core/distribution.h"
#include "core/session.h"

typedef struct {
  double from, to;          /* on the session's clock, both included; infinite for no bound */
  gboolean all_collections; /* also those that started while collection was OFF */
  guint32 process;          /* TM_NONE for all */
  guint32 thread;           /* TM_NONE for all; applies to methods only */
} TmScope;

#define TM_SCOPE_WHOLE ((TmScope){-INFINITY, INFINITY, FALSE, TM_NONE, TM_NONE})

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
