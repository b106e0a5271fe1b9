/* A comparison's verdict, from figures that are set by hand. */
#include "analysis/comparison/comparison.h"
#include "run-sample.h"

typedef struct {
  const char *name;
  guint n_runs;
  double allocations; /* this and `factor` are of the new runs, against the base */
  TmMetric metric;
  double factor;
  double scatter; /* of that metric, from run to run */
  const char *answer, *title;
  gboolean totals_follow; /* GC time and run time change as the allocations do */
} Case;

#define FELL "Counts fell, but times or memory point the other way"
#define ROSE "Counts rose, but times or memory point the other way"

static const Case CASES[] = {
    {"counts-alone", 1, 0.5, TM_METRIC_RUN_TIME, 1.02, 0, "better", "The change helped"},
    {"time-agrees", 1, 0.5, TM_METRIC_RUN_TIME, 0.6, 0, "better", "The change helped"},
    {"run-time-rose", 1, 0.5, TM_METRIC_RUN_TIME, 1.4, 0, "unknown", FELL},
    {"gc-time-rose", 2, 0.5, TM_METRIC_GC_TIME, 1.4, 0, "unknown", FELL},
    {"pauses-rose", 1, 0.5, TM_METRIC_PAUSE_P99, 3, 0, "unknown", FELL},
    {"memory-rose", 1, 0.5, TM_METRIC_PEAK_RSS, 2.4, 0, "unknown", FELL},
    {"time-rose-amid-noise", 3, 0.5, TM_METRIC_RUN_TIME, 1.3, 0.3, "unknown", FELL},
    {"time-surely-rose-a-little", 5, 0.98, TM_METRIC_RUN_TIME, 1.08, 0.001, "mixed", FELL},
    {"memory-surely-rose", 3, 0.5, TM_METRIC_PEAK_RSS, 2.4, 0.001, "mixed",
     "The change is a trade-off"},
    {"a-pause-against-the-totals", 1, 0.4, TM_METRIC_PAUSE_P99, 3, 0, "better", "The change helped",
     TRUE},
    {"a-long-pause-against-them", 1, 0.4, TM_METRIC_PAUSE_P99, 9, 0, "unknown", FELL, TRUE},
    {"memory-against-the-totals", 1, 0.4, TM_METRIC_PEAK_RSS, 2, 0, "unknown", FELL, TRUE},
    {"more-alone", 1, 2, TM_METRIC_RUN_TIME, 1, 0, "worse", "The change made things worse"},
    {"run-time-fell", 1, 2, TM_METRIC_RUN_TIME, 0.6, 0, "unknown", ROSE},
    {"memory-fell", 1, 2, TM_METRIC_PEAK_RSS, 0.4, 0, "unknown", ROSE},
    {"time-surely-fell-a-little", 5, 1.02, TM_METRIC_RUN_TIME, 0.92, 0.001, "mixed", ROSE},
};

static GPtrArray *make_runs(const Case *test, double allocations, double factor)
{
  g_autoptr(TmSession) session = sample_run_new(1, 2);
  sample_run_collect(session, 0, 0.5, 0.01);
  tm_session_finish(session);
  GPtrArray *runs = g_ptr_array_new_with_free_func((GDestroyNotify)tm_run_free);
  for (guint i = 0; i < test->n_runs; i++) {
    TmRun *run = tm_run_new(session, "run", &TM_SCOPE_WHOLE, NULL, NULL, NULL);
    run->values[TM_METRIC_ALLOCATIONS] = 1e6 * allocations;
    run->values[TM_METRIC_GC_TIME] *= test->totals_follow ? allocations : 1;
    run->values[TM_METRIC_RUN_TIME] *= test->totals_follow ? allocations : 1;
    run->values[test->metric] *= factor * (1 + i * test->scatter);
    g_ptr_array_add(runs, run);
  }
  return runs;
}

static void test_case(gconstpointer data)
{
  const Case *test = data;
  g_autoptr(GPtrArray) base = make_runs(test, 1, 1);
  g_autoptr(GPtrArray) new = make_runs(test, test->allocations, test->factor);
  g_autoptr(TmComparison) comparison = tm_comparison_new(base, new, &TM_SCOPE_WHOLE);
  g_assert_cmpstr(comparison->title, ==, test->title);
  g_assert_cmpstr(comparison->answer, ==, test->answer);
  if (g_str_has_prefix(test->title, "Counts"))
    g_assert_nonnull(strstr(comparison->text->str, tm_metric_label(test->metric)));
}

/* One run a side, which differ only in a count. */
typedef struct {
  const char *name;
  gboolean is_sequential;
  TmMetric metric;
  double base, new;
  TmOutcome outcome;
  const char *answer;
} CountCase;

static const CountCase COUNT_CASES[] = {
    {"one-gc-more", FALSE, TM_METRIC_GC_COUNT, 38, 39, TM_OUTCOME_UNCONFIRMED, "same"},
    {"some-gcs-more", FALSE, TM_METRIC_GC_COUNT, 38, 45, TM_OUTCOME_UNCONFIRMED, "unknown"},
    {"half-the-gcs", FALSE, TM_METRIC_GC_COUNT, 38, 19, TM_OUTCOME_BETTER, "better"},
    {"a-few-objects-fewer", FALSE, TM_METRIC_ALLOCATIONS, 2000, 1999, TM_OUTCOME_UNCONFIRMED,
     "same"},
    {"some-objects-more", FALSE, TM_METRIC_ALLOCATIONS, 100, 105, TM_OUTCOME_UNCONFIRMED,
     "unknown"},
    {"one-major-more", FALSE, TM_METRIC_MAJOR_COUNT, 1, 2, TM_OUTCOME_UNCONFIRMED, "same"},
    {"a-heap-tips", TRUE, TM_METRIC_GC_COUNT, 32, 34, TM_OUTCOME_UNCONFIRMED, "same"},
    {"two-more-than-three", TRUE, TM_METRIC_GC_COUNT, 3, 5, TM_OUTCOME_WORSE, "worse"},
    {"gcs-of-one-thread", TRUE, TM_METRIC_GC_COUNT, 38, 45, TM_OUTCOME_WORSE, "worse"},
    {"objects-of-one-thread", TRUE, TM_METRIC_ALLOCATIONS, 100, 105, TM_OUTCOME_WORSE, "worse"},
};

static void test_count(gconstpointer data)
{
  const CountCase *test = data;
  const Case plain = {.n_runs = 1};
  g_autoptr(GPtrArray) base = make_runs(&plain, 1, 1);
  g_autoptr(GPtrArray) new = make_runs(&plain, 1, 1);
  TmRun *before = base->pdata[0], *after = new->pdata[0];
  g_assert_false(before->is_sequential);
  before->is_sequential = after->is_sequential = test->is_sequential;
  before->values[test->metric] = test->base;
  after->values[test->metric] = test->new;
  g_autoptr(TmComparison) comparison = tm_comparison_new(base, new, &TM_SCOPE_WHOLE);
  g_assert_cmpint(g_array_index(comparison->metrics, TmMetricChange, test->metric).change.outcome,
                  ==, test->outcome);
  g_assert_cmpstr(comparison->answer, ==, test->answer);
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(CASES); i++) {
    g_autofree char *path = g_strconcat("/conclusion/", CASES[i].name, NULL);
    g_test_add_data_func(path, &CASES[i], test_case);
  }
  for (gsize i = 0; i < G_N_ELEMENTS(COUNT_CASES); i++) {
    g_autofree char *path = g_strconcat("/conclusion/counts/", COUNT_CASES[i].name, NULL);
    g_test_add_data_func(path, &COUNT_CASES[i], test_count);
  }
  return g_test_run();
}
