/* Decides which candidate, if any, is worth its memory. */
#include "analysis/common.h"
#include "analysis/findings/gc-plan.h"
#include "launch/tune/server-run.h"
#include "launch/tune/tune.h"

#include <glib/gi18n.h>

/* With several candidates, one will now and then beat the spread by luck, but not by this much. */
#define MIN_LATENCY_GAIN 0.1
#define MIN_GC_TIME_GAIN 0.2
#define MAX_LOSS 0.1
/* Candidates with this part of the best gain are as good, and the thriftiest wins. */
#define NEARLY_BEST 0.9

static const TmCandidate *baseline_of(const TmTuning *tuning)
{
  return tuning->candidates->pdata[0];
}

static TmChange change_in(const TmTuning *tuning, const TmCandidate *candidate, TmMetric metric)
{
  return tm_change_of(tm_spread_of_metric(baseline_of(tuning)->runs, metric, tuning->collector),
                      tm_spread_of_metric(candidate->runs, metric, tuning->collector),
                      metric == TM_METRIC_GC_COUNT);
}

static double saving(const TmChange *change)
{
  return change->base.median - change->new.median;
}

static gboolean fell_by(const TmChange *change, double part)
{
  return change->outcome == TM_OUTCOME_BETTER && change->relative <= -part;
}

static gboolean rose(const TmChange *change)
{
  return change->outcome == TM_OUTCOME_WORSE && change->relative >= MAX_LOSS;
}

/* How far the baseline's p99 would fall if GC took no time. */
static double latency_at_stake(const TmTuning *tuning)
{
  const GPtrArray *runs = baseline_of(tuning)->runs;
  g_autofree double *values = g_new(double, runs->len);
  for (guint i = 0; i < runs->len; i++) {
    const TmRunLatency *calls = tm_run_find_latency(runs->pdata[i], tuning->collector);
    values[i] = calls ? calls->latency.p99 - calls->p99_without_gc : NAN;
  }
  return tm_spread_of(values, runs->len).median;
}

static void judge(const TmTuning *tuning, TmCandidate *candidate)
{
  candidate->gc_count = change_in(tuning, candidate, TM_METRIC_GC_COUNT);
  candidate->gc_time = change_in(tuning, candidate, TM_METRIC_GC_TIME);
  candidate->p99 =
      change_in(tuning, candidate, tuning->collector ? TM_METRIC_LATENCY_P99 : TM_METRIC_PAUSE_P99);
  candidate->peak_rss = change_in(tuning, candidate, TM_METRIC_PEAK_RSS);
  candidate->run_time = change_in(tuning, candidate, TM_METRIC_RUN_TIME);
  /* A gain far beyond what GC ever cost has some other cause. */
  candidate->latency_gain = tuning->collector && fell_by(&candidate->p99, MIN_LATENCY_GAIN) &&
                            latency_at_stake(tuning) >= saving(&candidate->p99) / 2;
  candidate->gc_time_gain =
      fell_by(&candidate->gc_time, MIN_GC_TIME_GAIN) &&
      saving(&candidate->gc_time) >= TM_MIN_GAIN * candidate->run_time.base.median;
}

static gboolean costs_too_much(const TmCandidate *candidate)
{
  return -saving(&candidate->peak_rss) > tm_plan_budget(candidate->peak_rss.base.median);
}

/* Zero for a candidate that is not to be recommended on that ground. */
static double gain_of(const TmTuning *tuning, const TmCandidate *candidate, gboolean in_latency)
{
  if (costs_too_much(candidate) || rose(&candidate->run_time) ||
      (tuning->collector && rose(&candidate->p99)))
    return 0;
  if (in_latency)
    return candidate->latency_gain ? saving(&candidate->p99) : 0;
  return candidate->gc_time_gain ? saving(&candidate->gc_time) : 0;
}

static const TmCandidate *choose(const TmTuning *tuning, gboolean in_latency)
{
  double largest = 0;
  for (guint i = 1; i < tuning->candidates->len; i++)
    largest = MAX(largest, gain_of(tuning, tuning->candidates->pdata[i], in_latency));
  const TmCandidate *best = NULL;
  for (guint i = 1; largest > 0 && i < tuning->candidates->len; i++) {
    const TmCandidate *candidate = tuning->candidates->pdata[i];
    if (gain_of(tuning, candidate, in_latency) >= NEARLY_BEST * largest &&
        (!best || candidate->peak_rss.new.median < best->peak_rss.new.median))
      best = candidate;
  }
  return best;
}

/* `format` takes the two medians and the change. */
#define SAY_CHANGE(tuning, words, format, change, unit)                             \
  tm_say((tuning)->text, format, tm_words_value(words, (change).base.median, unit), \
         tm_words_value(words, (change).new.median, unit),                          \
         tm_words_take(words, tm_change_format((change).relative)))

static void explain_best(TmTuning *tuning)
{
  g_autoptr(TmWords) words = tm_words_new();
  const TmCandidate *best = tuning->best;
  tuning->title = best->latency_gain  ? _("A setting improves latency")
                  : tuning->collector ? _("No setting improves latency, but one cuts GC time")
                                      : _("A setting cuts GC time");
  tm_say(tuning->text, _("“%s” gains most for its memory."), best->label);
  if (best->latency_gain)
    SAY_CHANGE(tuning, words, _("It takes p99 latency from %s to %s (%s)."), best->p99,
               TM_UNIT_DURATION);
  SAY_CHANGE(tuning, words, _("GC time goes from %s to %s (%s)."), best->gc_time, TM_UNIT_DURATION);
  SAY_CHANGE(tuning, words, _("Peak RSS goes from %s to %s (%s)."), best->peak_rss, TM_UNIT_BYTES);
  if (!tuning->collector && rose(&best->p99))
    SAY_CHANGE(tuning, words, _("Pauses get longer: their p99 goes from %s to %s (%s)."), best->p99,
               TM_UNIT_DURATION);
  if (best->run_time.outcome != TM_OUTCOME_BETTER)
    tm_say(tuning->text, "%s", _("The run as a whole is not measurably faster."));
  if (!best->latency_gain && tuning->collector && best->p99.outcome == TM_OUTCOME_BETTER)
    tm_say(
        tuning->text, "%s",
        _("The p99 latency fell too, but by too little to count, or by more than GC can explain."));
  else if (tuning->collector && !best->latency_gain)
    tm_say(tuning->text,
           _("The p99 latency of %s is no better, so leave the settings alone if "
             "spikes are the problem."),
           g_str_equal(tuning->collector, TM_ALL_REQUESTS) ? _("requests") : tuning->collector);
}

static gboolean any_was_measured(const TmTuning *tuning)
{
  for (guint i = 1; i < tuning->candidates->len; i++)
    if (!((const TmCandidate *)tuning->candidates->pdata[i])->failure)
      return TRUE;
  return FALSE;
}

static void explain_nothing(TmTuning *tuning)
{
  tuning->title = _("Nothing helps");
  if (tuning->is_growing) {
    tuning->title = _("Memory was still rising, so no setting was tried");
    tm_say(tuning->text, "%s",
           _("Higher limits would only add to it. If the program is only warming up, give it "
             "more work; otherwise the findings of a recording say what grows."));
  } else if (tuning->candidates->len == 1) {
    tm_say(tuning->text, "%s",
           _("The program ran no GC that a setting could prevent, so there was nothing to "
             "try."));
  } else if (!any_was_measured(tuning)) {
    tuning->title = _("No setting could be measured");
    tm_say(tuning->text, "%s", _("Every candidate failed."));
  } else {
    tm_say(tuning->text, "%s",
           _("No candidate made a gain that is both beyond the spread of the runs and large enough "
             "to matter, at a fair cost in memory. Leave the settings as they are."));
  }
}

void tm_tuning_conclude(TmTuning *tuning)
{
  const GPtrArray *runs = baseline_of(tuning)->runs;
  const GArray *latencies = runs->len ? ((const TmRun *)runs->pdata[0])->latencies : NULL;
  if (latencies && latencies->len > 0)
    tuning->collector = g_strdup(g_array_index(latencies, TmRunLatency, 0).collector);
  for (guint i = 0; i < tuning->candidates->len; i++)
    judge(tuning, tuning->candidates->pdata[i]);

  tuning->best = choose(tuning, TRUE);
  if (!tuning->best)
    tuning->best = choose(tuning, FALSE);
  if (tuning->best)
    explain_best(tuning);
  else
    explain_nothing(tuning);
  if (tuning->was_unsettled && tuning->best)
    tm_say(tuning->text, "%s",
           _("Memory was still rising under the load, so the server will take more than these "
             "peaks."));
  if (!tuning->collector && runs->len > 0)
    tm_say(tuning->text, "%s",
           _("Latency was not measured: that needs a Collect collector on the method that handles "
             "one request."));
}
