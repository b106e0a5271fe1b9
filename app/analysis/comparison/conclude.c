/* Answers "did my change help?" from a comparison's main metrics and its labels. */
#include "analysis/common.h"
#include "analysis/comparison/label-verdict.h"
#include "analysis/comparison/memory-changes.h"
#include "analysis/verdict.h"

#include <glib/gi18n.h>

/* Smaller changes are in the table, but make no headline. */
#define MIN_COUNT_CHANGE 0.01
#define MIN_OTHER_CHANGE 0.1

/* Against counts, a confirmed change tells sooner. */
#define MIN_CONTRARY_CHANGE 0.03
/* Seconds; the p99 of a few short pauses moves by less than this from run to run. */
#define MIN_CONTRARY_PAUSE 0.001

/* The evidence in one direction. */
typedef struct {
  GString *headline; /* a list of metrics */
  GString *hints;    /* times and memory that lean this way, but make no headline */
  gboolean beyond_counts, beyond_memory, hint_confirmed;
  TmLabelEvidence labels;
} Direction;

typedef struct {
  Direction better, worse;
  gboolean compared, unconfirmed, gc_time_fell, latency_stayed;
  gboolean count_unconfirmed, totals_agree;
} Tally;

/* The others are parts of these, or too jumpy to lead with. */
static gboolean is_main(TmMetric metric)
{
  return metric == TM_METRIC_GC_COUNT || metric == TM_METRIC_ALLOCATIONS ||
         metric == TM_METRIC_GC_TIME || metric == TM_METRIC_PAUSE_P99 ||
         metric >= TM_METRIC_RUN_TIME;
}

static gboolean is_total(TmMetric metric)
{
  return metric <= TM_METRIC_GC_TIME || metric == TM_METRIC_RUN_TIME ||
         metric == TM_METRIC_RETAINED_BYTES;
}

static gboolean is_sizable(const TmComparison *comparison, const TmMetricChange *row)
{
  gboolean is_fine =
      tm_metric_unit(row->metric) == TM_UNIT_COUNT && !comparison->is_cut_by_range &&
      (row->metric == TM_METRIC_ALLOCATIONS || row->change.outcome >= TM_OUTCOME_BETTER);
  return fabs(row->change.relative) >= (is_fine ? MIN_COUNT_CHANGE : MIN_OTHER_CHANGE);
}

static void list_row(GString *list, const TmMetricChange *row)
{
  g_autofree char *label = tm_metric_change_label(row);
  g_autofree char *change = tm_change_format(row->change.relative);
  g_string_append_printf(list, "%s%s %s", list->len ? "; " : "", label, change);
}

/* Whether GC time halved or doubled, and the run time followed. */
static gboolean totals_agree(const TmComparison *comparison)
{
  if (comparison->label)
    return FALSE;
  const TmMetricChange *rows = (const TmMetricChange *)comparison->metrics->data;
  double gc = rows[TM_METRIC_GC_TIME].change.relative;
  double run = rows[TM_METRIC_RUN_TIME].change.relative;
  return (gc <= -0.5 && run <= -MIN_OTHER_CHANGE) || (gc >= 1 && run >= MIN_OTHER_CHANGE);
}

/* In seconds. The machine easily stretches a few pauses or calls, so against totals that agree a
 * percentile must move by a notable time. */
static double least_telling_change(TmMetric metric, const Tally *tally)
{
  if (tally->totals_agree && (metric == TM_METRIC_PAUSE_P99 || metric >= TM_METRIC_LATENCY_P50))
    return TM_NOTABLE_STALL;
  return metric == TM_METRIC_PAUSE_P99 ? MIN_CONTRARY_PAUSE : 0;
}

static gboolean leans(const TmMetricChange *row, const Tally *tally)
{
  const TmChange *change = &row->change;
  if (fabs(change->new.median - change->base.median) < least_telling_change(row->metric, tally))
    return FALSE;
  return fabs(change->relative) >=
         (change->outcome >= TM_OUTCOME_BETTER ? MIN_CONTRARY_CHANGE : MIN_OTHER_CHANGE);
}

static void count_row(const TmComparison *comparison, const TmMetricChange *row, Tally *tally)
{
  TmOutcome outcome = row->change.outcome;
  gboolean is_count = tm_metric_unit(row->metric) == TM_UNIT_COUNT;
  gboolean sizable = is_sizable(comparison, row);
  gboolean fell = sizable && outcome == TM_OUTCOME_BETTER;
  tally->compared |= outcome >= TM_OUTCOME_SAME;
  if ((comparison->served_differently && is_total(row->metric)) ||
      tm_comparison_leak_explains(comparison, row))
    return;
  tally->unconfirmed |= sizable && outcome == TM_OUTCOME_UNCONFIRMED;
  tally->count_unconfirmed |= sizable && outcome == TM_OUTCOME_UNCONFIRMED && is_count;
  tally->gc_time_fell |= fell && row->metric == TM_METRIC_GC_TIME;
  tally->latency_stayed |=
      !fell && outcome >= TM_OUTCOME_SAME && row->metric == TM_METRIC_LATENCY_P99;

  Direction *direction = row->change.relative < 0 ? &tally->better : &tally->worse;
  if (sizable && outcome >= TM_OUTCOME_BETTER) {
    direction->beyond_counts |= !is_count;
    direction->beyond_memory |=
        row->metric != TM_METRIC_PEAK_RSS && row->metric != TM_METRIC_RETAINED_BYTES;
    list_row(direction->headline, row);
  } else if (!is_count && leans(row, tally)) {
    direction->hint_confirmed |= outcome >= TM_OUTCOME_BETTER;
    list_row(direction->hints, row);
  }
}

static void count_labels(Direction *direction, TmLabelEvidence labels)
{
  direction->labels = labels;
  direction->beyond_counts |= labels.has_times;
  direction->beyond_memory |= labels.n_labels > 0;
}

static gboolean has_evidence(const Direction *direction)
{
  return direction->headline->len > 0 || direction->labels.n_labels > 0;
}

/* Counts are only a means: they settle nothing while times or memory lean the other way. A server's
 * run time says little about one endpoint, so that answers to its own latency, or to what is sure.
 */
static gboolean is_contradicted(const Direction *claim, const Direction *other)
{
  if (!has_evidence(claim) || claim->beyond_counts || has_evidence(other))
    return FALSE;
  if (claim->labels.is_contradicted)
    return TRUE;
  return claim->labels.has_endpoints ? other->hint_confirmed : other->hints->len > 0;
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
  const Direction *better = &tally->better, *worse = &tally->worse;
  if (!comparison->is_fair)
    answer(comparison, "unknown", _("These runs cannot be compared fairly"));
  else if (has_evidence(better) && has_evidence(worse))
    answer(comparison, "mixed",
           worse->beyond_memory || tally->latency_stayed || !better->beyond_counts
               ? _("The change is a trade-off")
               : _("The change helped, at a cost in memory"));
  else if (is_contradicted(better, worse))
    answer(comparison, worse->hint_confirmed ? "mixed" : "unknown",
           _("Counts fell, but times or memory point the other way"));
  else if (is_contradicted(worse, better))
    answer(comparison, better->hint_confirmed ? "mixed" : "unknown",
           _("Counts rose, but times or memory point the other way"));
  else if (has_evidence(better))
    answer(comparison, "better", _("The change helped"));
  else if (has_evidence(worse))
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
  g_autoptr(GString) lower = g_string_new(NULL);
  g_autoptr(GString) higher = g_string_new(NULL);
  Tally tally = {{better, lower}, {worse, higher}, .totals_agree = totals_agree(comparison)};
  for (guint i = 0; i < comparison->metrics->len; i++)
    if (is_main(g_array_index(comparison->metrics, TmMetricChange, i).metric))
      count_row(comparison, &g_array_index(comparison->metrics, TmMetricChange, i), &tally);
  TmLabelVerdict labels = tm_label_verdict_of(comparison);
  count_labels(&tally.better, labels.better);
  count_labels(&tally.worse, labels.worse);
  tally.compared |= labels.compared;
  tally.unconfirmed |= labels.unconfirmed;
  comparison->is_fair = tally.compared && !comparison->mismatch &&
                        !comparison->collected_differently && !comparison->ended_differently &&
                        !has_flawed_run(comparison);
  choose_answer(comparison, &tally);
  if (comparison->collected_differently)
    tm_say(comparison->text, "%s",
           _("They collected different parts of the program. Include the uncollected GCs to "
             "compare the whole runs."));
  if (comparison->ended_differently)
    tm_say(comparison->text, "%s", _("A run that failed may have done only part of the work."));
  if (comparison->label && !labels.compared)
    tm_say(comparison->text, _("Both sides need requests of %s."), comparison->label);
  if (!comparison->is_fair)
    return;

  tm_label_verdict_say_confirmed(comparison, comparison->text);
  if (better->len)
    tm_say(comparison->text, _("Better: %s."), better->str);
  if (worse->len)
    tm_say(comparison->text, _("Worse: %s."), worse->str);
  tm_comparison_say_what_grows(comparison);
  if (higher->len && is_contradicted(&tally.better, &tally.worse))
    tm_say(comparison->text, _("Higher in these runs: %s."), higher->str);
  if (lower->len && is_contradicted(&tally.worse, &tally.better))
    tm_say(comparison->text, _("Lower in these runs: %s."), lower->str);
  if (tally.gc_time_fell && tally.latency_stayed)
    tm_say(comparison->text, "%s", _("GC time fell, but p99 latency did not."));
  tm_label_verdict_say_unconfirmed(comparison, comparison->text);
  if (tally.unconfirmed && comparison->is_cut_by_range)
    tm_say(comparison->text, "%s",
           _("What falls within a range depends on how fast each run went, so it takes three runs "
             "on each side to confirm a change there."));
  else if (tally.count_unconfirmed && !has_evidence(&tally.better) && !has_evidence(&tally.worse))
    tm_say(comparison->text, "%s",
           _("Counts can differ this much between identical runs, as times and memory do. It takes "
             "three runs on each side to confirm such a change."));
  else if (tally.unconfirmed)
    tm_say(comparison->text, "%s",
           _("Times and memory vary between identical runs, so it takes three runs on each side to "
             "confirm a change in them."));
}
