#include "analysis/comparison/memory-changes.h"

#include "analysis/common.h"

#include <glib/gi18n.h>

/* With fewer than three runs a side, only changes beyond these are confirmed. */
#define SURE_RETAINED_BYTES 2e6
#define SURE_RETAINED_PART 0.2
#define SURE_GROWTH_FACTOR 2

static TmSpread spread_of(const TmComparison *comparison, TmSide side, TmMetric metric)
{
  return tm_spread_of_metric(comparison->runs[side], metric, NULL);
}

/* Whether the runs all have that flag of their `memory`. */
static gboolean all_have(const GPtrArray *runs, gsize offset)
{
  for (guint i = 0; i < runs->len; i++)
    if (!G_STRUCT_MEMBER(gboolean, &((TmRun *)runs->pdata[i])->memory, offset))
      return FALSE;
  return TRUE;
}

/* A heap that was seen at some moment during the run depends on that moment. */
static TmChange compare_retained(const TmComparison *comparison)
{
  TmSpread base = spread_of(comparison, TM_SIDE_BASE, TM_METRIC_RETAINED_BYTES);
  TmSpread new = spread_of(comparison, TM_SIDE_NEW, TM_METRIC_RETAINED_BYTES);
  gboolean is_sure =
      !comparison->served_differently &&
      fabs(new.median - base.median) >=
          fmax(SURE_RETAINED_BYTES, SURE_RETAINED_PART * MIN(base.median, new.median));
  for (TmSide side = 0; side < TM_N_SIDES; side++)
    is_sure &= all_have(comparison->runs[side], offsetof(TmRunMemory, is_from_end));
  return tm_change_of(base, new, is_sure);
}

static double largest_error(const GPtrArray *runs)
{
  double error = 0;
  for (guint i = 0; i < runs->len; i++)
    error = fmax(error, ((const TmRun *)runs->pdata[i])->memory.growth_error);
  return error;
}

static TmChange compare_growth(const TmComparison *comparison)
{
  TmSpread base = spread_of(comparison, TM_SIDE_BASE, TM_METRIC_GROWTH_PER_REQUEST);
  TmSpread new = spread_of(comparison, TM_SIDE_NEW, TM_METRIC_GROWTH_PER_REQUEST);
  TmSide faster = new.median > base.median ? TM_SIDE_NEW : TM_SIDE_BASE;
  gboolean is_sure =
      MAX(base.median, new.median) >= SURE_GROWTH_FACTOR * MIN(base.median, new.median) &&
      all_have(comparison->runs[faster], offsetof(TmRunMemory, clearly_leaks));
  TmChange change = tm_change_of(base, new, is_sure);
  tm_change_allow_for_sampling(&change, largest_error(comparison->runs[TM_SIDE_BASE]),
                               largest_error(comparison->runs[TM_SIDE_NEW]), 1);
  return change;
}

void tm_comparison_compare_memory(TmComparison *comparison)
{
  const TmRun *run;
  guint i = 0;
  while ((run = tm_comparison_run(comparison, i)) && !run->memory.was_recorded)
    i++;
  if (!run)
    return;
  TmMetricChange rows[] = {{TM_METRIC_RETAINED_BYTES, NULL, compare_retained(comparison)},
                           {TM_METRIC_GROWTH_PER_REQUEST, NULL, compare_growth(comparison)}};
  for (i = 0; comparison->mismatch && i < G_N_ELEMENTS(rows); i++)
    tm_change_set_incomparable(&rows[i].change);
  g_array_append_vals(comparison->metrics, rows, G_N_ELEMENTS(rows));
}

gboolean tm_comparison_leak_explains(const TmComparison *comparison, const TmMetricChange *row)
{
  if (row->metric != TM_METRIC_GC_COUNT && row->metric != TM_METRIC_GC_TIME)
    return FALSE;
  return compare_growth(comparison).outcome ==
         (row->change.relative < 0 ? TM_OUTCOME_WORSE : TM_OUTCOME_BETTER);
}

static void say_verdict(TmComparison *comparison, const TmRun *run)
{
  if (!run->memory.verdict)
    return;
  /* Translators: a run's name, then a verdict such as "Grows by 1.0 MB a request". */
  tm_say(comparison->text, _("Memory in “%s”: %s."), run->name, run->memory.verdict);
}

/* One that grows, if any does. */
static const TmRun *choose_run(const GPtrArray *runs)
{
  for (guint i = 0; i < runs->len; i++)
    if (((const TmRun *)runs->pdata[i])->memory.grows)
      return runs->pdata[i];
  return runs->pdata[0];
}

void tm_comparison_say_what_grows(TmComparison *comparison)
{
  if (comparison->label)
    return;
  const TmRun *base = choose_run(comparison->runs[TM_SIDE_BASE]);
  const TmRun *new = choose_run(comparison->runs[TM_SIDE_NEW]);
  TmOutcome outcome = compare_growth(comparison).outcome;
  gboolean says_both =
      outcome == TM_OUTCOME_UNAVAILABLE && (base->memory.grows || new->memory.grows);
  if (says_both)
    say_verdict(comparison, base);
  if (says_both || outcome == TM_OUTCOME_WORSE)
    say_verdict(comparison, new);
}
