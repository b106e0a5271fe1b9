/* The latency plot stays small however many requests there are, and still reaches each of them. */
#include "chart/latency/plot.h"
#include "run-sample.h"

enum {
  COUNT = 200000,
  OUTLIER = 123456
};

static double latency_of(guint row)
{
  return row == OUTLIER ? 2 : 0.001 + row % 7 * 0.0001;
}

static TmLatencyPlot *new_plot(guint count)
{
  g_autoptr(TmSession) session = sample_run_new(1, count * 0.01 + 2);
  guint32 label = tm_string_table_intern(&session->strings, "GET /");
  for (guint row = 0; row < count; row++) {
    TmRequestSlice request = {{row * 0.01, row * 0.01 + latency_of(row), row == OUTLIER, label},
                              .id = row + 1};
    request.times.seconds[row == OUTLIER ? TM_THREAD_BLOCKED : TM_THREAD_RUNNING] = latency_of(row);
    g_array_append_val(session->slices[TM_SLICE_REQUEST], request);
  }
  tm_session_finish(session);
  g_autoptr(TmRequestGroups) groups = tm_request_groups_new(session, &TM_SCOPE_WHOLE, NULL, NULL);
  return tm_latency_plot_new(groups, tm_request_group_at(groups, 0));
}

static void test_a_crowd_keeps_its_outlier(void)
{
  g_autoptr(TmLatencyPlot) plot = new_plot(COUNT);
  g_assert_cmpuint(plot->points->len, <, COUNT / 20);
  g_assert_true(plot->y.logarithmic);
  const TmLatencyPoint *top = &g_array_index(plot->points, TmLatencyPoint, 0);
  g_assert_cmpuint(top->row, ==, OUTLIER);
  g_assert_cmpint(top->state, ==, TM_THREAD_BLOCKED);
  g_assert_cmpint(top[1].state, ==, TM_THREAD_RUNNING);

  TmRect inner = {50, 20, 1000, 300};
  double x = inner.x + inner.width * OUTLIER * 0.01 / plot->groups->session->end;
  g_assert_cmpuint(tm_latency_plot_find(plot, inner, x + 5, inner.y + 5), ==, OUTLIER);
  g_assert_cmpuint(tm_latency_plot_find(plot, inner, x + 50, inner.y + 5), ==, TM_NONE);
}

static void test_steps_reach_every_request(void)
{
  g_autoptr(TmLatencyPlot) plot = new_plot(30);
  guint32 in_time = TM_NONE, by_latency = TM_NONE, seen = 0;
  for (guint32 step = 0; step < 30; step++) {
    in_time = tm_latency_plot_step(plot, in_time, TM_STEP_LATER);
    g_assert_cmpuint(in_time, ==, step);
    guint32 next = tm_latency_plot_step(plot, by_latency, TM_STEP_FASTER);
    g_assert_true(step == 0 || latency_of(next) <= latency_of(by_latency));
    seen |= 1u << (by_latency = next);
  }
  g_assert_cmphex(seen, ==, (1u << 30) - 1);
  g_assert_cmpuint(tm_latency_plot_step(plot, 29, TM_STEP_LATER), ==, 29);
  g_assert_cmpuint(tm_latency_plot_step(plot, 0, TM_STEP_EARLIER), ==, 0);
  g_assert_cmpuint(tm_latency_plot_step(plot, 5, TM_STEP_EARLIER), ==, 4);
  g_assert_cmpuint(tm_latency_plot_step(plot, 5, TM_STEP_LAST), ==, 29);
  g_assert_cmpuint(tm_latency_plot_step(plot, by_latency, TM_STEP_FASTER), ==, by_latency);
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/latency-plot/crowd", test_a_crowd_keeps_its_outlier);
  g_test_add_func("/latency-plot/steps", test_steps_reach_every_request);
  return g_test_run();
}
