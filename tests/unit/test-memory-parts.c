/* The parts of resident memory from made-up readings, and the two charts that draw them. */
#include "chart/memory/memory-chart.h"
#include "core/heap-snapshot.h"
#include "timeline-sample.h"

#define MB 1e6

static void add(TmSession *session, guint32 process, guint32 name, double time, double megabytes)
{
  tm_counters_add(&tm_session_process(session, process)->counters, name, time, megabytes * MB);
}

/* A reading each second, and of malloc at the first and last. The heap is 6 + 4 MB. */
static void add_life(TmSession *session, guint32 process, const double *resident, guint length,
                     double last_used)
{
  for (guint i = 0; i < length; i++)
    add(session, process, TM_COUNTER_RESIDENT, i, resident[i]);
  add(session, process, TM_COUNTER_USED_SLOT_BYTES, 0, 6);
  add(session, process, TM_COUNTER_FREE_SLOT_BYTES, 0, 4);
  for (int is_last = FALSE; is_last <= TRUE; is_last++) {
    double time = is_last ? length - 1 : 0;
    add(session, process, TM_COUNTER_MALLOC_USED, time, is_last ? last_used : 20);
    add(session, process, TM_COUNTER_MALLOC_FREE, time, 15);
    add(session, process, TM_COUNTER_SHARED, time, 30);
    add(session, process, TM_COUNTER_PRIVATE, time, resident[(int)time] - 30);
    add(session, process, TM_COUNTER_PROPORTIONAL, time, resident[(int)time] - 15);
  }
}

/* No GC runs. One process leaks 100 MB at once, and has a spike; the other ends early. */
static TmSession *two_processes(void)
{
  TmSession *session = sample_recording(0, 2);
  add_life(session, 0, (double[]){50, 50, 50, 150, 400, 150, 150, 20, 150, 150, 150}, 11, 120);
  add_life(session, 1, (double[]){50, 50, 50}, 3, 900);
  session->complete = TRUE;
  TmHeapSnapshot snapshot = {.time = 5, .objects = 7, .bytes = MB};
  g_array_append_val(session->heap_snapshots, snapshot);
  tm_session_finish(session);
  return session;
}

static void assert_parts(TmMemoryParts parts, const double *megabytes)
{
  for (int part = 0; part < TM_N_MEMORY_PARTS; part++)
    if (isnan(megabytes[part]))
      g_assert_true(isnan(parts.parts[part]));
    else
      g_assert_cmpfloat_with_epsilon(parts.parts[part] / MB, megabytes[part], 1e-6);
}

static void test_between_probes(void)
{
  g_autoptr(TmSession) session = two_processes();
  assert_parts(tm_memory_parts_at(session, 0, 2), (double[]){6, 4, NAN, 20, 15, 5, NAN});
  assert_parts(tm_memory_parts_at(session, 0, 3), (double[]){6, 4, NAN, 120, 15, 5, NAN});
  /* No probe saw the spike or the dip. */
  assert_parts(tm_memory_parts_at(session, 0, 4), (double[]){6, 4, NAN, 120, 15, 5, 250});
  assert_parts(tm_memory_parts_at(session, 0, 7), (double[]){6, 4, NAN, NAN, NAN, NAN, 10});
  /* malloc claims more than is resident. */
  assert_parts(tm_memory_parts_at(session, 1, INFINITY), (double[]){6, 4, NAN, 40, 0, 0, NAN});
  g_autoptr(GArray) measured = tm_memory_parts_measured(session, 0);
  g_assert_cmpuint(measured->len, ==, 2);
}

static void test_sum(void)
{
  g_autoptr(TmSession) session = two_processes();
  TmMemoryParts both = tm_memory_parts_at(session, TM_NONE, 0);
  assert_parts(both, (double[]){12, 8, NAN, 40, 30, 10, NAN});
  g_assert_cmpfloat(both.shared, ==, 60 * MB);
  g_assert_cmpfloat(both.proportional, ==, 70 * MB);
  g_assert_cmpfloat(tm_memory_parts_at(session, TM_NONE, 3).resident, ==, 150 * MB);
  g_assert_cmpfloat(tm_memory_parts_at(session, TM_NONE, 3).shared, ==, 0);
  g_autoptr(GArray) few = tm_memory_parts_series(session, TM_NONE, (TmInterval){2, INFINITY}, 3);
  g_assert_cmpuint(few->len, ==, 3);
  g_assert_cmpfloat(g_array_index(few, TmMemoryParts, 1).time, ==, 6);
}

static void assert_note(const TmSession *session, guint index, const char *words)
{
  g_autoptr(GPtrArray) notes = tm_memory_parts_notes(session, 0);
  g_assert_cmpuint(notes->len, ==, index + 1);
  g_assert_nonnull(strstr(notes->pdata[index], words));
}

static void test_few_counters(void)
{
  g_autoptr(TmSession) session = sample_recording(0, 1);
  assert_note(session, 0, "Resident memory is unavailable");
  add(session, 0, TM_COUNTER_LIVE_SLOTS, 0, 1);
  g_autoptr(TmMemoryChart) slots = tm_memory_chart_new(session, TM_NONE, TM_ALL_TIME);
  g_assert_true(slots->has_view[TM_MEMORY_VIEW_SLOTS] && !slots->has_view[TM_MEMORY_VIEW_PARTS]);
  g_autofree char *words = tm_memory_chart_describe(slots, &TM_MEMORY_CHART_PLAIN);
  g_assert_nonnull(strstr(words, "Live slots: from "));

  add(session, 0, TM_COUNTER_RESIDENT, 0, 50);
  assert_parts(tm_memory_parts_at(session, 0, 0), (double[]){NAN, NAN, NAN, NAN, NAN, NAN, 50});
  add(session, 0, TM_COUNTER_HEAP_BYTES, 0, 10);
  assert_parts(tm_memory_parts_at(session, 0, 0), (double[]){NAN, NAN, 10, NAN, NAN, NAN, 40});
  g_assert_true(isnan(tm_memory_parts_at(session, 0, 0).shared));
  assert_note(session, 0, "Record again");
  add(session, 0, TM_COUNTER_SWAPPED, 0, 20);
  assert_note(session, 1, "swapped out");
}

static void test_chart(void)
{
  g_autoptr(TmSession) session = two_processes();
  g_autoptr(TmMemoryChart) chart = tm_memory_chart_new(session, 0, TM_ALL_TIME);
  g_autoptr(Picture) picture = picture_new(620, 300);
  TmMemoryChartState state = TM_MEMORY_CHART_PLAIN;
  TmRect inner = tm_memory_chart_paint(chart, &picture->painter, (TmRect){0, 0, 620, 300}, &state);
  cairo_surface_flush(picture->surface);
  TmAxis y = tm_axis_vertical(inner, NAN, 400 * MB, TM_UNIT_BYTES, FALSE);
  const TmColor *roles = picture->painter.theme->roles;
  double late = inner.x + 0.9 * inner.width, middle = inner.x + inner.width / 2;
  g_assert_true(
      picture_has_color(picture, late, tm_axis_to_pixel(&y, 70 * MB), roles[TM_COLOR_MALLOC_USED]));
  g_assert_true(picture_has_color(picture, late, tm_axis_to_pixel(&y, 138 * MB),
                                  roles[TM_COLOR_MALLOC_FREE]));

  g_assert_cmpfloat_with_epsilon(tm_memory_chart_time_at(chart, inner, late), 9, 1e-9);
  g_assert_cmpfloat(tm_memory_chart_time_at(chart, inner, -50), ==, 0);
  g_assert_cmpuint(tm_memory_chart_find_mark(chart, inner, middle, inner.y - 4), ==, 0);
  g_assert_cmpuint(tm_memory_chart_find_mark(chart, inner, late, inner.y - 4), ==, TM_NONE);
  g_assert_cmpfloat(tm_memory_chart_step(chart, NAN, -1), ==, 10);
  g_assert_cmpfloat(tm_memory_chart_step(chart, 10, 1), ==, 10);
  state.cursor = tm_memory_chart_step(chart, 8, -1);
  g_autofree char *words = tm_memory_chart_describe(chart, &state);
  g_assert_nonnull(strstr(words, "malloc in use: unavailable."));
}

static void test_timeline_without_gcs(void)
{
  g_autoptr(TmSession) session = two_processes();
  g_autoptr(TmTimeline) timeline =
      tm_timeline_new(session, &TM_SCOPE_WHOLE, TM_LAYOUT_STACKED, 0, NULL);
  g_autoptr(Picture) picture = picture_new(800, 600);
  picture_draw(picture, timeline, (TmTimelineView){.range = {0, 10}});
  guint place = 0;
  while (tm_timeline_frame_track(picture->frame, place)->kind->series != TM_SERIES_RSS)
    place++;
  TmRect plot = tm_timeline_frame_track(picture->frame, place)->plot;
  const TmTheme *theme = picture->painter.theme;
  TmColor fill = tm_theme_tint(theme, theme->roles[TM_COLOR_RSS], 0.2);
  double spike = plot.x + 0.45 * plot.width, y = plot.y + 0.43 * plot.height;
  g_assert_true(picture_has_color(picture, spike, y, fill));
  g_assert_false(picture_has_color(picture, plot.x + 0.55 * plot.width, y, fill));
  g_auto(TmHit) hit = tm_timeline_frame_hit(picture->frame, spike, y);
  g_assert_cmpstr(g_array_index(hit.card, TmCardLine, 6).label, ==, "Not split");
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/memory-parts/between-probes", test_between_probes);
  g_test_add_func("/memory-parts/sum", test_sum);
  g_test_add_func("/memory-parts/few-counters", test_few_counters);
  g_test_add_func("/memory-parts/chart", test_chart);
  g_test_add_func("/memory-parts/timeline-without-gcs", test_timeline_without_gcs);
  return g_test_run();
}
