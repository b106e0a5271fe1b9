/* When a change in retained bytes or in growth per request counts, and what its limits do. */
#include "analysis/comparison/gate.h"
#include "run-sample.h"

typedef struct {
  const char *name;
  TmMetric metric;
  guint n_runs;
  double base, new;
  TmRunMemory memory; /* of every run */
  TmOutcome outcome;
  const char *answer;
  gboolean passes; /* a limit of 10% */
} Case;

#define RETAINED TM_METRIC_RETAINED_BYTES
#define GROWTH TM_METRIC_GROWTH_PER_REQUEST

static const Case CASES[] = {
    {"heap-doubles", RETAINED, 1, 5e7, 1e8, {.is_from_end = TRUE}, TM_OUTCOME_WORSE, "worse"},
    {"heap-doubles-midway", RETAINED, 1, 5e7, 1e8, {0}, TM_OUTCOME_UNCONFIRMED, "unknown"},
    {"heap-wavers",
     RETAINED,
     1,
     5e7,
     5.1e7,
     {.is_from_end = TRUE},
     TM_OUTCOME_UNCONFIRMED,
     "same",
     TRUE},
    {"both-steady", GROWTH, 1, 0, 0, {0}, TM_OUTCOME_SAME, "same", TRUE},
    {"new-leak", GROWTH, 1, 0, 1e5, {.clearly_leaks = TRUE}, TM_OUTCOME_WORSE, "worse"},
    {"leak-fixed", GROWTH, 1, 1e5, 0, {.clearly_leaks = TRUE}, TM_OUTCOME_BETTER, "better", TRUE},
    {"faint-leak", GROWTH, 1, 0, 500, {0}, TM_OUTCOME_UNCONFIRMED, "unknown"},
    {"faint-leak-thrice", GROWTH, 3, 0, 500, {0}, TM_OUTCOME_WORSE, "worse"},
    {"within-sampling",
     GROWTH,
     3,
     1e5,
     1.2e5,
     {.clearly_leaks = TRUE, .growth_error = 3e4},
     TM_OUTCOME_NOISE,
     "same",
     TRUE},
};

/* A lone run with a large leak has half the GCs, which must not pass for a gain. */
static GPtrArray *make_runs(const Case *test, double value)
{
  g_autoptr(TmSession) session = sample_run_new(1, 2);
  tm_session_finish(session);
  GPtrArray *runs = g_ptr_array_new_with_free_func((GDestroyNotify)tm_run_free);
  for (guint i = 0; i < test->n_runs; i++) {
    TmRun *run = tm_run_new(session, "run", &TM_SCOPE_WHOLE, NULL, NULL, NULL);
    run->values[test->metric] = value;
    run->values[TM_METRIC_GC_COUNT] =
        test->metric == GROWTH && value == 1e5 && test->n_runs == 1 ? 50 : 100;
    run->memory = test->memory;
    run->memory.was_recorded = TRUE;
    run->memory.verdict = value > 0 ? g_strdup("It grows") : NULL;
    g_ptr_array_add(runs, run);
  }
  return runs;
}

static void test_case(gconstpointer data)
{
  const Case *test = data;
  g_autoptr(GPtrArray) base = make_runs(test, test->base);
  g_autoptr(GPtrArray) new = make_runs(test, test->new);
  g_autoptr(TmComparison) comparison = tm_comparison_new(base, new, &TM_SCOPE_WHOLE);
  const TmMetricChange *row = &g_array_index(comparison->metrics, TmMetricChange, test->metric);
  g_assert_cmpint(row->change.outcome, ==, test->outcome);
  g_assert_cmpstr(comparison->answer, ==, test->answer);
  g_assert_cmpint(strstr(comparison->text->str, "It grows") != NULL, ==,
                  test->metric == GROWTH && test->outcome == TM_OUTCOME_WORSE);

  g_autoptr(GArray) limits = g_array_new(FALSE, FALSE, sizeof(TmLimit));
  g_array_append_vals(limits, &(TmLimit){test->metric, .growth = 0.1}, 1);
  g_autoptr(GArray) checks = tm_gate_check(comparison, limits, NULL);
  g_assert_cmpint(tm_gate_passed(checks), ==, test->passes);
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(CASES); i++) {
    g_autofree char *path = g_strconcat("/compare-memory/", CASES[i].name, NULL);
    g_test_add_data_func(path, &CASES[i], test_case);
  }
  return g_test_run();
}
