/* What the range strip draws, and how its range moves. */
#include "chart/timeline/overview.h"
#include "timeline-sample.h"

static void test_longest_gc_is_where_it_ran(void)
{
  const guint32 length = 100000, spike = SAMPLE_SPIKE_ROW(length);
  g_autoptr(TmSession) session = sample_recording(length, 2);
  tm_session_finish(session);
  g_autofree TmOverview *overview = tm_overview_new(session, &TM_SCOPE_WHOLE);
  g_autoptr(Picture) picture = picture_new(500, 35);
  tm_overview_paint(overview, &picture->painter, (TmRect){0, 0, 500, 35}, TM_ALL_TIME);
  cairo_surface_flush(picture->surface);
  TmColor pause = tm_overview_color(overview, picture->painter.theme);
  for (int x = 0; x < 500; x++) {
    g_assert_cmpint(picture_has_color(picture, x, 3, pause), ==, x == 166 || x == 167);
    g_assert_true(picture_has_color(picture, x, 33, pause));
  }

  TmScope scope = TM_SCOPE_WHOLE;
  scope.process = 1 - session->gcs.rows[spike].process;
  g_autofree TmOverview *other = tm_overview_new(session, &scope);
  g_assert_cmpfloat(other->highest, <, 0.01);

  session->gcs.rows[spike].collected = false;
  scope = TM_SCOPE_WHOLE;
  for (scope.all_collections = FALSE; scope.all_collections <= TRUE; scope.all_collections++) {
    g_autofree TmOverview *shown = tm_overview_new(session, &scope);
    g_assert_cmpint(shown->highest == SAMPLE_SPIKE_SECONDS, ==, scope.all_collections);
  }
}

/* Of ten seconds, one process runs in the first five, and the other throughout. */
static void test_samples_stand_in_for_gcs(void)
{
  g_autoptr(TmSession) session = sample_recording(0, 2);
  g_assert_false(tm_session_has_axis(session));
  for (guint32 thread = 0; thread < 2; thread++) {
    guint32 node = tm_stack_table_child(&session->stacks, tm_session_thread(session, thread)->root,
                                        tm_session_method(session, TM_METHOD_GC)->location);
    g_array_append_vals(session->samples, &(TmSample){0, thread ? 10 : 5, node}, 1);
  }
  tm_session_finish(session);
  g_assert_true(tm_session_has_axis(session));

  TmScope scope = TM_SCOPE_WHOLE;
  g_autofree TmOverview *both = tm_overview_new(session, &scope);
  scope.process = 0;
  g_autofree TmOverview *first = tm_overview_new(session, &scope);
  double width = 10.0 / both->n_bins;
  g_assert_true(both->of_samples);
  for (guint i = 0; i < both->n_bins; i++) {
    gboolean early = i < both->n_bins / 2;
    g_assert_cmpfloat_with_epsilon(both->bins[i], early ? 2 * width : width, 1e-6);
    g_assert_cmpfloat_with_epsilon(first->bins[i], early ? width : -1, 1e-6);
  }
}

static void test_range_stays_within_the_session(void)
{
  static const struct {
    TmInterval range;
    TmRangeEdges edges;
    double distance;
    TmInterval expected;
  } CASES[] = {
      {{2, 5}, TM_RANGE_BOTH, 1, {3, 6}},         {{2, 5}, TM_RANGE_BOTH, -9, {0, 3}},
      {{2, 5}, TM_RANGE_BOTH, INFINITY, {7, 10}}, {{2, 5}, TM_RANGE_START, 9, {4, 5}},
      {{2, 5}, TM_RANGE_START, -9, {0, 5}},       {{2, 5}, TM_RANGE_END, -9, {2, 3}},
      {{2, 2.5}, TM_RANGE_END, -1, {2, 2.5}},     {{-INFINITY, INFINITY}, TM_RANGE_END, -1, {0, 9}},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(CASES); i++) {
    TmInterval moved =
        tm_range_move(CASES[i].range, (TmInterval){0, 10}, CASES[i].edges, CASES[i].distance, 1);
    g_assert_cmpfloat(moved.start, ==, CASES[i].expected.start);
    g_assert_cmpfloat(moved.end, ==, CASES[i].expected.end);
  }
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/overview/gcs", test_longest_gc_is_where_it_ran);
  g_test_add_func("/overview/samples", test_samples_stand_in_for_gcs);
  g_test_add_func("/overview/range", test_range_stays_within_the_session);
  return g_test_run();
}
