/* Count, total, percentiles and maximum of the GCs in a scope. They never change once made. */
#pragma once

#include "analysis/gc-changes.h"
#include "analysis/sorted-values.h"
#include "core/scope.h"

#define TM_MAX_RANGE_TIMES 6

typedef struct {
  TmGcField field;
  TmDistribution distribution;
  TmSortedValues sorted; /* private; all NULL until the recording has grown under this scope */
} TmRangeTime;

typedef struct {
  TmSession *session;
  TmScope scope;
  gboolean every_time;
  guint count, majors, of_known_kind;
  TmRangeTime times[TM_MAX_RANGE_TIMES];
  guint n_times;
  TmGcChanges changes; /* private */
} TmGcFigures;

/* With `every_time`, `times` has each kind of time that the session has; otherwise only the cost,
 * wall, mark and sweep. `older` may be NULL, and is not kept. If it is of an earlier snapshot and
 * the same scope, the work is in proportion to what is new, after one sort. */
TmGcFigures *tm_gc_figures_new(TmSession *session, const TmScope *scope, gboolean every_time,
                               const TmGcFigures *older);
TmGcFigures *tm_gc_figures_ref(TmGcFigures *figures);
void tm_gc_figures_unref(TmGcFigures *figures);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmGcFigures, tm_gc_figures_unref)

/* "12 GCs, 3 major", where the kind of each is known. Translated. */
char *tm_gc_figures_describe_count(const TmGcFigures *figures);

/* "Selected: 1.200 s to 3.400 s" or "Whole session". Translated. */
char *tm_gc_figures_describe_range(const TmGcFigures *figures);
