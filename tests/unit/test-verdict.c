#include "analysis/findings/analysis.h"
#include "launch/tune/tune.h"
#include "run-sample.h"

/* Times are in milliseconds. */
typedef struct {
  const char *name;
  guint n_calls;
  double usual, usual_gc;      /* every call: its time outside GC, and in it */
  guint every;                 /* how often a call is slow */
  double extra_wait, extra_gc; /* what makes it so */
  double first_call;           /* added to the first */
  guint32 gc_thread;
  TmBlame expected;
} Case;

static const Case CASES[] = {
    {"gc-spikes", 2000, 0.02, 0, 45, 0, 5, .expected = TM_BLAME_GC},
    {"rare-gc-spikes", 500, 1, 0, 200, 0, 50, .expected = TM_BLAME_GC},
    {"gc-spikes-in-calls-that-wait", 500, 100, 0, 40, 0, 80, .expected = TM_BLAME_GC},
    {"gc-spikes-from-another-thread", 500, 1, 0, 40, 0, 20, .gc_thread = 1,
     .expected = TM_BLAME_GC},
    {"io-spikes", 600, 0.2, 0.05, 40, 30, 0, .expected = TM_BLAME_NOT_GC},
    {"io-spikes-over-steady-gc", 600, 5, 5, 40, 8, 0, .expected = TM_BLAME_NOT_GC},
    {"large-requests", 600, 1, 0, 40, 70, 30, .expected = TM_BLAME_PARTLY_GC},
    {"slow-first-call", 2000, 0.02, 0, 45, 0, 5, .first_call = 2000,
     .expected = TM_BLAME_PARTLY_GC},
    {"gc-elsewhere-during-waits", 600, 4, 6, 40, 40, 60, .gc_thread = 1,
     .expected = TM_BLAME_UNKNOWN},
    {"gc-in-another-process", 600, 1, 0, 40, 0, 30, .gc_thread = 2, .expected = TM_BLAME_NOT_GC},
    {"even-and-light", 600, 10, 0.1, 1, .expected = TM_BLAME_NOT_GC},
    {"even-and-heavy", 600, 4, 6, 1, .expected = TM_BLAME_GC},
    {"one-long-call", 1, 800, 200, 1, .expected = TM_BLAME_PARTLY_GC},
};

static TmSession *build(const Case *about)
{
  TmSession *session = sample_run_new(2, 0);
  double now = 0;
  for (guint i = 0; i < about->n_calls; i++) {
    gboolean slow = i % about->every == about->every - 1;
    double gc = (about->usual_gc + slow * about->extra_gc) / 1000;
    double rest = (about->usual + slow * about->extra_wait + (i == 0) * about->first_call) / 1000;
    sample_run_call(session, 0, now, gc + rest);
    if (gc > 0)
      sample_run_collect(session, about->gc_thread, now + rest / 2, gc);
    now += gc + rest + 1e-5;
  }
  tm_session_process(session, 0)->end = tm_session_process(session, 1)->end = now;
  tm_session_finish(session);
  return session;
}

static void test_blame(gconstpointer data)
{
  const Case *about = data;
  g_autoptr(TmSession) session = build(about);
  g_autoptr(TmAnalysis) analysis = tm_analysis_new(session, &TM_SCOPE_WHOLE, NULL, NULL, NULL);
  g_assert_cmpint(tm_analysis_verdict(analysis)->blame, ==, about->expected);
  if (about->expected == TM_BLAME_GC || about->expected == TM_BLAME_UNKNOWN)
    g_assert_false(tm_analysis_is_healthy(analysis));
}

static void test_missed_gcs_forbid_acquittal(void)
{
  g_autoptr(TmSession) session = build(&(Case){"", 600, 10, 0.1, 1});
  tm_session_process(session, 0)->missed_gcs = 4000;
  g_autoptr(TmAnalysis) analysis = tm_analysis_new(session, &TM_SCOPE_WHOLE, NULL, NULL, NULL);
  g_assert_cmpint(tm_analysis_verdict(analysis)->blame, ==, TM_BLAME_UNKNOWN);
  g_assert_cmpuint(analysis->findings->len, ==, 0);
  g_assert_false(tm_analysis_is_healthy(analysis));
}

static void test_findings_promise_no_cure_for_waiting(void)
{
  g_autoptr(TmSession) session = build(&(Case){"", 600, 1, 1, 40, 30, 0});
  g_autoptr(TmAnalysis) analysis = tm_analysis_new(session, &TM_SCOPE_WHOLE, NULL, NULL, NULL);
  g_assert_cmpuint(analysis->findings->len, ==, 1);
  g_assert_nonnull(strstr(g_array_index(analysis->findings, TmFinding, 0).text->str, "not cure"));
}

static void add_runs(TmTuning *tuning, const char *id, Case about, double peak_rss)
{
  TmCandidate *candidate = tuning->candidates->pdata[0];
  for (guint i = 0; !g_str_equal(candidate->id, id); i++)
    candidate = tuning->candidates->pdata[i];
  for (int i = 0; i < 5; i++) {
    about.usual *= 1.01;
    g_autoptr(TmSession) session = build(&about);
    tm_session_process(session, 0)->peak_rss = peak_rss;
    g_ptr_array_add(candidate->runs, tm_run_new(session, id, &TM_SCOPE_WHOLE, NULL, NULL, NULL));
  }
}

/* "larger-heap" behaves as `modest`, and "much-larger-heap", with twice the memory, as `lavish`. */
static TmTuning *tune(Case baseline, Case modest, Case lavish)
{
  g_autoptr(TmSession) first = build(&baseline);
  for (guint32 row = 0; row < first->gcs.length; row++) {
    tm_gc_table_set(&first->gcs, row, TM_GC_HEAP_TOTAL_SLOTS, 30000);
    tm_gc_table_set(&first->gcs, row, TM_GC_HEAP_LIVE_SLOTS, 20000);
    tm_gc_table_set(&first->gcs, row, TM_GC_ALLOCATIONS, 10000);
  }
  TmTuning *tuning = tm_tuning_plan(first);
  add_runs(tuning, "baseline", baseline, 2e7);
  add_runs(tuning, "larger-heap", modest, 3e7);
  add_runs(tuning, "much-larger-heap", lavish, 6e7);
  add_runs(tuning, "more-free-slots", baseline, 2e7);
  tm_tuning_conclude(tuning);
  return tuning;
}

static void test_tuning_prefers_less_memory(void)
{
  g_autoptr(TmTuning) tuning =
      tune((Case){"", 2000, 0.02, 0, 45, 0, 5}, (Case){"", 2000, 0.021, 0, 400, 0, 5},
           (Case){"", 2000, 0.02, 0, 1500, 0, 5});
  g_assert_cmpstr(tuning->best->id, ==, "larger-heap");
  g_assert_true(tuning->best->latency_gain);
}

static void test_tuning_claims_only_what_gc_explains(void)
{
  Case luckier_waits = {"", 600, 0.2, 0.01, 40, 20, 0};
  g_autoptr(TmTuning) tuning =
      tune((Case){"", 600, 0.2, 0.1, 40, 30, 0}, luckier_waits, luckier_waits);
  g_assert_true(tuning->best->gc_time_gain);
  g_assert_false(tuning->best->latency_gain);
}

static void test_tuning_rejects_worse_latency(void)
{
  Case rare_but_long = {"", 600, 1, 0, 40, 0, 12};
  g_autoptr(TmTuning) tuning = tune((Case){"", 600, 1, 1, 1}, rare_but_long, rare_but_long);
  g_assert_null(tuning->best);
}

static TmOutcome outcome_of(double *base, double *new, guint n_runs, gboolean exact)
{
  return tm_change_of(tm_spread_of(base, n_runs), tm_spread_of(new, n_runs), exact).outcome;
}

#define RUNS(...) ((double[]){__VA_ARGS__})

static void test_noise(void)
{
  g_assert_cmpint(outcome_of(RUNS(47, 60, 73), RUNS(55, 70, 80), 3, FALSE), ==, TM_OUTCOME_NOISE);
  g_assert_cmpint(outcome_of(RUNS(47, 60, 73), RUNS(74, 75, 76), 3, FALSE), ==, TM_OUTCOME_NOISE);
  g_assert_cmpint(outcome_of(RUNS(47, 60, 200), RUNS(4, 5, 6), 3, FALSE), ==, TM_OUTCOME_BETTER);
  g_assert_cmpint(outcome_of(RUNS(47), RUNS(73), 1, FALSE), ==, TM_OUTCOME_UNCONFIRMED);
  g_assert_cmpint(outcome_of(RUNS(40), RUNS(41), 1, TRUE), ==, TM_OUTCOME_WORSE);
  g_assert_cmpint(outcome_of(RUNS(0), RUNS(3), 1, TRUE), ==, TM_OUTCOME_WORSE);
  g_assert_cmpint(outcome_of(RUNS(0, 0), RUNS(0, 0), 2, TRUE), ==, TM_OUTCOME_SAME);
  g_assert_cmpint(outcome_of(RUNS(NAN, 1), RUNS(1, 1), 2, TRUE), ==, TM_OUTCOME_UNAVAILABLE);
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(CASES); i++) {
    g_autofree char *path = g_strconcat("/verdict/", CASES[i].name, NULL);
    g_test_add_data_func(path, &CASES[i], test_blame);
  }
  g_test_add_func("/verdict/missed-gcs", test_missed_gcs_forbid_acquittal);
  g_test_add_func("/verdict/no-cure-for-waiting", test_findings_promise_no_cure_for_waiting);
  g_test_add_func("/tune/prefers-less-memory", test_tuning_prefers_less_memory);
  g_test_add_func("/tune/claims-only-what-gc-explains", test_tuning_claims_only_what_gc_explains);
  g_test_add_func("/tune/rejects-worse-latency", test_tuning_rejects_worse_latency);
  g_test_add_func("/compare/noise", test_noise);
  return g_test_run();
}
