/* Answers "did my change help?" from a comparison's main metrics. */
#include "core/analysis/common.h"
#include "core/analysis/comparison.h"

#include <glib/gi18n.h>

/* Smaller changes are in the table, but make no headline. */
#define MIN_COUNT_CHANGE 0.01
#define MIN_OTHER_CHANGE 0.1

typedef struct {
  GString *better, *worse; /* lists of metrics */
  gboolean compared, unconfirmed, gc_time_fell, latency_stayed, worse_in_more_than_memory;
} Tally;

/* The others are parts of these, or too jumpy to lead with. */
static gboolean is_main(TmMetric metric)
{
  return metric == TM_METRIC_GC_COUNT || metric == TM_METRIC_ALLOCATIONS ||
         metric == TM_METRIC_GC_TIME || metric == TM_METRIC_PAUSE_P99 ||
         metric >= TM_METRIC_RUN_TIME;
}

static void count_row(const TmMetricChange *row, Tally *tally)
{
  TmOutcome outcome = row->change.outcome;
  gboolean is_count = tm_metric_unit(row->metric) == TM_UNIT_COUNT;
  gboolean sizable = fabs(row->change.relative) >= (is_count ? MIN_COUNT_CHANGE : MIN_OTHER_CHANGE);
  gboolean fell = sizable && outcome == TM_OUTCOME_BETTER;
  tally->compared |= outcome >= TM_OUTCOME_SAME;
  tally->unconfirmed |= sizable && outcome == TM_OUTCOME_UNCONFIRMED;
  tally->gc_time_fell |= fell && row->metric == TM_METRIC_GC_TIME;
  tally->latency_stayed |=
      !fell && outcome >= TM_OUTCOME_SAME && row->metric == TM_METRIC_LATENCY_P99;
  if (!sizable || outcome < TM_OUTCOME_BETTER)
    return;
  tally->worse_in_more_than_memory |= !fell && row->metric != TM_METRIC_PEAK_RSS;
  GString *list = fell ? tally->better : tally->worse;
  g_autofree char *label = tm_metric_change_label(row);
  g_autofree char *change = tm_change_format(row->change.relative);
  g_string_append_printf(list, "%s%s %s", list->len ? "; " : "", label, change);
}

static void answer(TmComparison *comparison, const char *id, const char *title)
{
  comparison->answer = id;
  comparison->title = title;
}

static gboolean has_flawed_run(const TmComparison *comparison)
{
  const TmRun *run;
  for (guint i = 0; (run = tm_comparison_run(comparison, i)); i++)
    if (run->flaw)
      return TRUE;
  return FALSE;
}

static void choose_answer(TmComparison *comparison, const Tally *tally)
{
  if (!tally->compared || comparison->mismatch || has_flawed_run(comparison))
    answer(comparison, "unknown", _("These runs cannot be compared fairly"));
  else if (tally->better->len && tally->worse->len)
    answer(comparison, "mixed",
           tally->worse_in_more_than_memory || tally->latency_stayed
               ? _("The change is a trade-off")
               : _("The change helped, at a cost in memory"));
  else if (tally->better->len)
    answer(comparison, "better", _("The change helped"));
  else if (tally->worse->len)
    answer(comparison, "worse", _("The change made things worse"));
  else if (tally->unconfirmed)
    answer(comparison, "unknown", _("No change is confirmed"));
  else
    answer(comparison, "same", _("Nothing changed beyond noise"));
}

void tm_comparison_conclude(TmComparison *comparison)
{
  g_autoptr(GString) better = g_string_new(NULL);
  g_autoptr(GString) worse = g_string_new(NULL);
  Tally tally = {better, worse};
  for (guint i = 0; i < comparison->metrics->len; i++)
    if (is_main(g_array_index(comparison->metrics, TmMetricChange, i).metric))
      count_row(&g_array_index(comparison->metrics, TmMetricChange, i), &tally);
  choose_answer(comparison, &tally);

  if (better->len)
    tm_say(comparison->text, _("Better: %s."), better->str);
  if (worse->len)
    tm_say(comparison->text, _("Worse: %s."), worse->str);
  if (tally.gc_time_fell && tally.latency_stayed)
    tm_say(comparison->text, "%s", _("GC time fell, but p99 latency did not."));
  if (tally.unconfirmed)
    tm_say(comparison->text, "%s",
           _("Times and memory vary between identical runs, so it takes three runs on each side to "
             "confirm a change in them."));
}
