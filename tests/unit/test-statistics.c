#include "analysis/requests.h"
#include "analysis/statistics.h"
#include "run-sample.h"

#define assert_near(a, b) g_assert_cmpfloat_with_epsilon(a, b, 1e-6)

/* The model marks every tick in which a process stands still, and counts ticks. */
#define TICK 1e-4
#define N_TICKS 30000
#define N_PROCESSES 2

typedef struct {
  guint8 kind_at[N_PROCESSES][N_TICKS]; /* 0 while the program runs */
} Model;

static void add_random_gcs(TmSession *session, Model *model, guint process, GRand *random)
{
  for (int tick = g_rand_int_range(random, 0, 500); tick < N_TICKS - 3000;) {
    TmKind kind = g_rand_int_range(random, 0, 5) ? TM_KIND_MINOR : TM_KIND_MAJOR;
    for (int stall = 0, n_stalls = g_rand_int_range(random, 1, 5); stall < n_stalls; stall++) {
      int length = g_rand_int_range(random, 1, kind == TM_KIND_MAJOR ? 150 : 20);
      if (stall == 0) {
        guint32 row = sample_run_collect(session, 2 * process, tick * TICK, length * TICK);
        session->gcs.rows[row].major = kind == TM_KIND_MAJOR ? TM_YES : TM_NO;
      } else {
        sample_run_stall(session, tick * TICK, length * TICK);
      }
      memset(&model->kind_at[process][tick], kind, length);
      tick += length + (g_rand_int_range(random, 0, 3) ? g_rand_int_range(random, 1, 400) : 0);
    }
  }
}

static gboolean is_stopped(const Model *model, guint process, int tick, TmKind kind)
{
  guint8 found = tick < 0 ? 0 : model->kind_at[process][tick];
  return kind == TM_KIND_ALL ? found != 0 : found == kind;
}

static double worst_window(const Model *model, TmKind kind, int width)
{
  int worst = 0;
  for (guint process = 0; process < N_PROCESSES; process++) {
    for (int tick = 0, inside = 0; tick < N_TICKS; tick++) {
      inside +=
          is_stopped(model, process, tick, kind) - is_stopped(model, process, tick - width, kind);
      worst = MAX(worst, inside);
    }
  }
  return (double)worst / width;
}

static void check_kind(const Model *model, TmKind kind, const TmKindStatistics *figures)
{
  int stopped = 0, n_stops = 0, longest = 0;
  for (guint process = 0; process < N_PROCESSES; process++) {
    for (int tick = 0, length = 0; tick < N_TICKS; tick++) {
      length = is_stopped(model, process, tick, kind) ? length + 1 : 0;
      stopped += length > 0;
      n_stops += length == 1;
      longest = MAX(longest, length);
    }
  }
  assert_near(figures->run_share, (double)stopped / N_TICKS / N_PROCESSES);
  assert_near(figures->costs.total, stopped * TICK);
  assert_near(figures->stalls.max, longest * TICK);
  g_assert_cmpuint(figures->stalls.count, ==, n_stops);
  for (guint i = 0; i < TM_N_WINDOWS; i++)
    assert_near(figures->windows[i].share,
                worst_window(model, kind, (int)round(TM_WINDOW_WIDTHS[i] / TICK)));
}

static void test_against_ticks(void)
{
  for (guint32 seed = 0; seed < 30; seed++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autofree Model *model = g_new0(Model, 1);
    g_autoptr(TmSession) session = sample_run_new(N_PROCESSES, N_TICKS * TICK);
    for (guint process = 0; process < N_PROCESSES; process++)
      add_random_gcs(session, model, process, random);
    tm_session_finish(session);

    g_autoptr(TmStatistics) statistics = tm_statistics_new(session, &TM_SCOPE_WHOLE);
    for (TmKind kind = 0; kind < TM_N_KINDS; kind++)
      check_kind(model, kind, &statistics->kinds[kind]);
  }
}

static void test_range_cuts_the_run(void)
{
  g_autoptr(TmSession) session = sample_run_new(1, 10);
  sample_run_collect(session, 0, 1, 0.1);
  sample_run_collect(session, 0, 2.4, 0.3);
  tm_session_finish(session);
  g_autoptr(TmStatistics) statistics =
      tm_statistics_new(session, &(TmScope){2, 2.5, FALSE, TM_NONE, TM_NONE});
  const TmKindStatistics *all = &statistics->kinds[TM_KIND_ALL];
  g_assert_cmpuint(all->count, ==, 1);
  assert_near(all->run_share, 0.2);
  assert_near(all->windows[1].share, 1);
  g_assert_true(isnan(all->windows[2].share));
}

static void test_rates(void)
{
  static const struct {
    double start, allocations, old_objects;
    TmAnswer major;
    bool collected;
  } rows[] = {{1, 999, 100, TM_NO, true},
              {2, 1000, 150, TM_NO, true},
              {4, 3000, 120, TM_YES, true},
              {5, 7777, 500, TM_NO, false},
              {8, 2000, 650, TM_NO, true}};
  g_autoptr(TmSession) session = sample_run_new(1, 10);
  for (gsize i = 0; i < G_N_ELEMENTS(rows); i++) {
    guint32 row = sample_run_collect(session, 0, rows[i].start, 0.01);
    session->gcs.rows[row].major = rows[i].major;
    session->gcs.rows[row].collected = rows[i].collected;
    tm_gc_table_set(&session->gcs, row, TM_GC_ALLOCATIONS, rows[i].allocations);
    tm_gc_table_set(&session->gcs, row, TM_GC_OLD_OBJECTS, rows[i].old_objects);
  }
  tm_session_finish(session);
  g_autoptr(TmStatistics) statistics = tm_statistics_new(session, &TM_SCOPE_WHOLE);
  assert_near(statistics->allocation_rate, (1000 + 3000 + 2000) / (1.0 + 2 + 3));
  assert_near(statistics->promotion_rate, (50 + 150) / (1.0 + 3));
  assert_near(statistics->promoted_share, 200.0 / 3000);
  g_assert_cmpuint(statistics->left_out, ==, 1);
}

#define first_of(requests) (&g_array_index(requests, TmRequests, 0))

static void test_stalls_reach_only_their_process(void)
{
  g_autoptr(TmSession) session = sample_run_new(2, 10);
  sample_run_call(session, 0, 1, 1);
  guint32 uncollected = sample_run_collect(session, 1, 0.9, 0.35);
  session->gcs.rows[uncollected].collected = false;
  sample_run_collect(session, 2, 1.5, 0.4);
  tm_session_finish(session);
  g_autoptr(GArray) requests = tm_requests_measure(session, &TM_SCOPE_WHOLE);
  assert_near(first_of(requests)->slowest_gc_share, 0.25);
  assert_near(first_of(requests)->without_gc.max, 0.75);
}

static void test_what_is_a_request(void)
{
  g_autoptr(TmSession) session = sample_run_new(1, 10);
  sample_run_call(session, 0, 1, 2);
  sample_run_call(session, 0, 1.5, 1)->nested = true;
  sample_run_call(session, 1, 1.6, 0.5);
  sample_run_call(session, 0, 5, 5)->unfinished = true;
  tm_session_finish(session);
  g_autoptr(GArray) whole = tm_requests_measure(session, &TM_SCOPE_WHOLE);
  assert_near(first_of(whole)->calls, 4);
  assert_near(first_of(whole)->latency.total, 2.5);

  g_autoptr(GArray) part =
      tm_requests_measure(session, &(TmScope){1.2, 4, FALSE, TM_NONE, TM_NONE});
  assert_near(first_of(part)->calls, 2);
  assert_near(first_of(part)->latency.total, 0.5);
}

static void test_slowest_percent(void)
{
  for (guint n_calls = 5; n_calls < 4000; n_calls = n_calls * 3 + 1) {
    g_autoptr(TmSession) session = sample_run_new(1, n_calls);
    for (guint i = 0; i < n_calls; i++) {
      sample_run_call(session, 0, i, (i + 1) * 1e-4);
      sample_run_collect(session, 0, i, 1e-4);
    }
    tm_session_finish(session);
    g_autoptr(GArray) requests = tm_requests_measure(session, &TM_SCOPE_WHOLE);
    double count = MIN(MAX(10, ceil(n_calls / 100.0)), n_calls);
    assert_near(first_of(requests)->slowest->len, count);
    assert_near(first_of(requests)->slowest_gc_share, 1 / (n_calls - (count - 1) / 2));
  }
}

static void test_dropped_calls(void)
{
  g_autoptr(TmSession) session = sample_run_new(1, 10);
  sample_run_call(session, 0, 1, 0.5);
  sample_run_call(session, 0, 6, 1);
  g_array_index(session->collector_results, TmCollectorResult, 0) =
      (TmCollectorResult){TRUE, 50, 48, 5};
  tm_session_finish(session);
  g_autoptr(GArray) whole = tm_requests_measure(session, &TM_SCOPE_WHOLE);
  g_assert_true(first_of(whole)->dropped);
  g_assert_cmpuint(first_of(whole)->latency.count, ==, 0);
  assert_near(first_of(whole)->calls, 50);

  g_autoptr(GArray) before =
      tm_requests_measure(session, &(TmScope){0, 4, FALSE, TM_NONE, TM_NONE});
  assert_near(first_of(before)->latency.max, 0.5);
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/statistics/against-ticks", test_against_ticks);
  g_test_add_func("/statistics/range-cuts-the-run", test_range_cuts_the_run);
  g_test_add_func("/statistics/rates", test_rates);
  g_test_add_func("/requests/stalls-reach-only-their-process",
                  test_stalls_reach_only_their_process);
  g_test_add_func("/requests/what-is-a-request", test_what_is_a_request);
  g_test_add_func("/requests/slowest-percent", test_slowest_percent);
  g_test_add_func("/requests/dropped-calls", test_dropped_calls);
  return g_test_run();
}
