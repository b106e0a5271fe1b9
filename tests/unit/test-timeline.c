#include "analysis/gc-columns.h"
#include "chart/timeline/state-band.h"
#include "chart/timeline/wording.h"
#include "timeline-sample.h"

#include <string.h>

/* GCs one second apart; each has the fields that `values` gives, ending at a NAN. */
static TmSession *imported(guint32 length, const TmGcField *fields, const double *values)
{
  TmSession *session = tm_session_new();
  session->has_gc_data = TRUE;
  tm_session_add_process(session);
  for (guint32 row = 0; row < length; row++) {
    tm_gc_table_append(&session->gcs);
    tm_gc_table_set(&session->gcs, row, TM_GC_NUMBER, row + 1);
    tm_gc_table_set(&session->gcs, row, TM_GC_START, row);
    for (int i = 0; !isnan(values[i]); i++)
      tm_gc_table_set(&session->gcs, row, fields[i], values[i]);
  }
  tm_session_finish(session);
  return session;
}

static Picture *draw(TmSession *session, TmSeriesSet flipped, TmTimelineView view)
{
  g_autoptr(TmTimeline) timeline =
      tm_timeline_new(session, &TM_SCOPE_WHOLE, TM_LAYOUT_STACKED, flipped, NULL);
  if (view.range.end == 0)
    view.range = tm_timeline_extent(timeline, view.by_number);
  Picture *picture = picture_new(900, 600);
  picture_draw(picture, timeline, view);
  return picture;
}

static gboolean bar_has(Picture *picture, guint32 row, double seconds, TmSeries series)
{
  return picture_has_color(picture, tm_gc_bars_place(&picture->frame->bars, row).start + 1,
                           tm_axis_to_pixel(&picture->y, seconds),
                           tm_series_color(picture->painter.theme, series));
}

static double bottom_of(const TmTimelineFrame *frame, guint track)
{
  TmRect plot = tm_timeline_frame_track(frame, track)->plot;
  return plot.y + plot.height;
}

static gboolean is_noted(const TmTimeline *timeline, const char *part)
{
  g_auto(GStrv) notes = tm_timeline_notes(timeline);
  g_autofree char *text = g_strjoinv(" ", notes);
  return strstr(text, part) != NULL;
}

static void test_phases_stack_inside_pause(void)
{
  g_autoptr(TmSession) session =
      imported(3, (TmGcField[]){TM_GC_PAUSE, TM_GC_WALL, TM_GC_MARK, TM_GC_SWEEP, TM_GC_COMPACT},
               (double[]){0.010, 0.001, 0.005, 0.002, 0.002, NAN});
  g_autoptr(Picture) picture = draw(session, 0, (TmTimelineView){.by_number = TRUE});
  g_assert_true(bar_has(picture, 1, 0.0048, TM_SERIES_MARK));
  g_assert_true(bar_has(picture, 1, 0.0052, TM_SERIES_SWEEP));
  g_assert_true(bar_has(picture, 1, 0.0088, TM_SERIES_COMPACT));
  g_assert_true(bar_has(picture, 1, 0.0098, TM_SERIES_PAUSE));
  g_assert_cmpfloat_with_epsilon(picture->frame->bars.extremes.height, 0.010, 1e-8);

  TmSeriesSet hidden = TM_SERIES_BIT(TM_SERIES_MARK) | TM_SERIES_BIT(TM_SERIES_PAUSE);
  g_autoptr(Picture) fewer = draw(session, hidden, (TmTimelineView){.by_number = TRUE});
  g_assert_true(bar_has(fewer, 1, 0.0015, TM_SERIES_SWEEP));
  g_assert_cmpfloat_with_epsilon(fewer->frame->bars.extremes.height, 0.004, 1e-8);
}

static void test_wall_never_holds_phases(void)
{
  g_autoptr(TmSession) session =
      imported(3, (TmGcField[]){TM_GC_WALL, TM_GC_MARK}, (double[]){0.010, 0.002, NAN});
  g_autoptr(Picture) picture = draw(session, 0, (TmTimelineView){.by_number = TRUE});
  g_assert_cmpfloat_with_epsilon(picture->frame->bars.extremes.height, 0.002, 1e-8);
  g_assert_cmpfloat(picture->y.max, >=, 0.010);
}

static void test_cpu_only(void)
{
  g_autoptr(TmSession) session = imported(3, (TmGcField[]){TM_GC_CPU}, (double[]){0.004, NAN});
  session->clock = TM_CLOCK_CPU;
  g_autoptr(Picture) picture = draw(session, 0, (TmTimelineView){0});
  g_assert_true(bar_has(picture, 1, 0.003, TM_SERIES_CPU));
  g_assert_true(is_noted(picture->frame->timeline, "Only CPU time"));
  g_assert_true(tm_timeline_lacks_wall(picture->frame->timeline));
  g_assert_nonnull(strstr(tm_timeline_x_title(picture->frame->timeline, FALSE), "CPU"));
}

static void test_unavailable_is_a_gap(void)
{
  g_autoptr(TmSession) session =
      imported(5, (TmGcField[]){TM_GC_CPU, TM_GC_HEAP_LIVE_SLOTS, TM_GC_HEAP_TOTAL_BYTES},
               (double[]){0.004, 1000, 80000, NAN});
  tm_gc_table_set(&session->gcs, 2, TM_GC_CPU, NAN);
  tm_gc_table_set(&session->gcs, 2, TM_GC_HEAP_LIVE_SLOTS, NAN);
  g_autoptr(Picture) picture = draw(session, 0, (TmTimelineView){0});
  const TmTimelineFrame *frame = picture->frame;
  const TmTheme *theme = picture->painter.theme;
  g_assert_cmpint(frame->timeline->map.heap_unit, ==, TM_UNIT_COUNT);
  g_assert_false(bar_has(picture, 2, 0.00001, TM_SERIES_CPU));
  double y = bottom_of(frame, 1) - 1;
  g_assert_false(
      picture_has_color(picture, tm_axis_to_pixel(&frame->x, 1.5), y, theme->background));
  g_assert_true(picture_has_color(picture, tm_axis_to_pixel(&frame->x, 2.5), y, theme->background));
}

static void test_zooming_in_shows_stalls(void)
{
  g_autoptr(TmSession) session = sample_recording(2000, 1);
  tm_session_finish(session);
  const TmStall *stalls =
      &g_array_index(session->stalls, TmStall, session->gcs.rows[9].first_stall);
  g_autoptr(Picture) picture = draw(session, 0, (TmTimelineView){tm_times_around(session, 9)});
  const TmTimelineFrame *frame = picture->frame;
  double y = bottom_of(frame, 0) - 3;
  for (guint32 i = 0; i < 2; i++) {
    double x = tm_axis_to_pixel(&frame->x, stalls[i].start + stalls[i].duration / 2);
    TmColor color = tm_series_color(picture->painter.theme, i ? TM_SERIES_SWEEP : TM_SERIES_MARK);
    g_assert_true(picture_has_color(picture, x, y, color));
    g_assert_false(
        picture_has_color(picture, tm_axis_to_pixel(&frame->x, stalls[1].start) - 3, y, color));
    g_auto(TmHit) hit = tm_timeline_frame_hit(frame, x, y);
    g_assert_cmpstr(g_array_index(hit.card, TmCardLine, 0).label, ==,
                    i ? "GC 16, stall 2 of 2" : "GC 16, stall 1 of 2");
  }

  /* A GC that started before the view still shows the stalls that reach into it. */
  TmTimelineView late = {{stalls[1].start, stalls[1].start + 0.001}};
  g_autoptr(Picture) tail = draw(session, 0, late);
  g_assert_true(tm_gc_bars_is_opened(&tail->frame->bars, 9));
}

static void test_hidden_gcs_and_lanes(void)
{
  g_autoptr(TmSession) session = sample_recording(30, 3);
  for (guint32 row = 0; row < 30; row += 3)
    session->gcs.rows[row].collected = false;
  tm_session_finish(session);
  TmScope scope = TM_SCOPE_WHOLE;
  g_autoptr(TmTimeline) usual = tm_timeline_new(session, &scope, TM_LAYOUT_STACKED, 0, NULL);
  g_assert_cmpuint(usual->index.length, ==, 20);
  g_assert_true(is_noted(usual, "10 GCs that began while collection was OFF"));
  g_assert_cmpuint(usual->lanes->len, ==, 3);
  g_assert_cmpuint(tm_timeline_lane(usual, 2)->process, ==, 0);
  g_assert_null(usual->numbers);

  scope.all_collections = TRUE;
  scope.process = 0;
  g_autoptr(TmTimeline) one = tm_timeline_new(session, &scope, TM_LAYOUT_STACKED, 0, NULL);
  g_assert_cmpuint(one->index.length, ==, 10);
  g_assert_false(is_noted(one, "OFF"));
  g_assert_cmpfloat(tm_timeline_extent(one, TRUE).start, ==, 6.5);
}

/* Every track that there is, in a window too low for them. */
static Picture *draw_cramped(TmTimelineView view)
{
  g_autoptr(TmSession) session = sample_recording(300, 30);
  tm_session_finish(session);
  g_autoptr(TmTimeline) timeline =
      tm_timeline_new(session, &TM_SCOPE_WHOLE, TM_LAYOUT_STACKED, 0, NULL);
  view.range = tm_timeline_extent(timeline, FALSE);
  Picture *picture = picture_new(600, 180);
  picture_draw(picture, timeline, view);
  return picture;
}

static guint32 last_process_in_view(const TmTimelineFrame *frame)
{
  g_auto(TmHit) hit = tm_timeline_frame_hit(frame, 1, frame->plots.y + frame->plots.height - 1);
  return hit.process;
}

static void test_tall_list_scrolls(void)
{
  TmTimelineView view = {.scrolls = TRUE};
  g_autoptr(Picture) top = draw_cramped(view);
  double axis = top->frame->plots.y + top->frame->plots.height;
  g_assert_cmpuint(top->frame->tracks->len, ==, 4);
  g_assert_cmpfloat(axis, ==, 180 - tm_x_axis_height(&top->painter, FALSE));
  g_assert_cmpfloat(bottom_of(top->frame, 3), ==, axis + top->frame->overflow);
  g_assert_cmpuint(last_process_in_view(top->frame), ==, TM_NONE);
  g_assert_null(tm_timeline_frame_track_at(top->frame, axis + 1));

  tm_timeline_frame_scroll(top->frame, &view, NULL, 100);
  g_autoptr(Picture) bottom = draw_cramped(view);
  g_assert_cmpfloat(bottom_of(bottom->frame, 3), ==, axis);
  g_assert_cmpuint(last_process_in_view(bottom->frame), ==, 1);

  tm_timeline_frame_scroll(top->frame, &view, NULL, 100);
  g_autoptr(Picture) last_rows = draw_cramped(view);
  g_assert_cmpuint(last_process_in_view(last_rows->frame), ==, 29);

  for (int i = 0; i < 2; i++)
    tm_timeline_frame_scroll(top->frame, &view, NULL, -100);
  g_assert_cmpfloat(view.scroll, ==, 0);

  g_autoptr(Picture) squeezed = draw_cramped((TmTimelineView){.scroll = 50});
  g_assert_cmpfloat(squeezed->frame->overflow, ==, 0);
  g_assert_cmpfloat(bottom_of(squeezed->frame, 0), <, bottom_of(top->frame, 0));
}

static void add_call(TmSession *session, guint32 thread, guint16 collector, double start,
                     double end)
{
  TmSlice call = {start, end, thread, .collector = collector};
  tm_slices_add(session->slices[TM_SLICE_CALL], &call);
}

static void assert_state(TmSession *session, double time, const char *expected)
{
  g_autoptr(TmStateBands) bands = tm_state_bands_new(session, NULL, NULL);
  const TmStateBand *band = tm_state_bands_get(bands, 0);
  g_autofree char *text =
      tm_band_state_describe(tm_state_band_state(band, tm_state_band_find(band, time, 3)), session);
  g_assert_cmpstr(text, ==, expected);
}

static void test_state_band(void)
{
  g_autoptr(TmSession) session = sample_recording(0, 1);
  tm_settings_add_collector(session->settings, "log", TM_STATUS_DONT_COLLECT, TRUE);
  tm_session_add_thread(session, 0, "worker");
  add_call(session, 0, 0, 1, 5);
  add_call(session, 0, 1, 2, 4);
  add_call(session, 0, 0, 2.5, 2.7);
  add_call(session, 1, 0, 3, 3.5);
  add_call(session, 1, 1, 3.8, 5.5);
  g_array_append_vals(session->pauses, &(TmInterval){4.5, 4.7}, 1);
  tm_session_finish(session);

  assert_state(session, -1, "Not running");
  assert_state(session, 0.5, "OFF");
  assert_state(session, 1, "ON through Server#handle");
  assert_state(session, 2.2, "OFF through log");
  assert_state(session, 2.6, "ON through Server#handle");
  assert_state(session, 2.8, "OFF through log");
  assert_state(session, 3.2, "ON through Server#handle");
  assert_state(session, 4.6, "Paused");
  assert_state(session, 4.8, "ON through Server#handle");
  assert_state(session, 6, "OFF");
  assert_state(session, 11, "Not running");

  session->settings->initially_on = TRUE;
  assert_state(session, 0.5, "ON");
  assert_state(session, 2.2, "OFF in some threads through log");
  assert_state(session, 3.9, "OFF through log");

  g_array_index(session->collector_results, TmCollectorResult, 0) =
      (TmCollectorResult){TRUE, 9, 5, 7};
  assert_state(session, 6, "ON");
  assert_state(session, 8, "Short calls not stored");
  g_autoptr(TmTimeline) timeline =
      tm_timeline_new(session, &TM_SCOPE_WHOLE, TM_LAYOUT_STACKED, 0, NULL);
  g_assert_true(is_noted(timeline, "After 7.000 s, short calls of Server#handle"));
}

static void assert_ticks(TmAxis axis, double spacing, const char *expected)
{
  g_autoptr(GArray) ticks = tm_axis_ticks(&axis, spacing);
  g_autoptr(GString) text = g_string_new(NULL);
  for (guint i = 0; i < ticks->len; i++)
    g_string_append_printf(text, "%s%s", i ? "|" : "", g_array_index(ticks, TmTick, i).label);
  g_assert_cmpstr(text->str, ==, expected);
}

static void test_ticks(void)
{
  TmRect plot = {0, 0, 300, 300};
  assert_ticks(tm_axis_vertical(plot, NAN, 0.0029, TM_UNIT_DURATION, FALSE), 100,
               "0 ms|1 ms|2 ms|3 ms");
  assert_ticks(tm_axis_vertical(plot, 2e-4, 0.09, TM_UNIT_DURATION, TRUE), 90,
               "100 µs|1 ms|10 ms|100 ms");
  assert_ticks(tm_axis_horizontal(plot, 3600.0001, 3600.0003, TM_UNIT_INSTANT), 100,
               "3600.0001 s|3600.0002 s|3600.0003 s");
  assert_ticks(tm_axis_horizontal(plot, -0.05, 0.15, TM_UNIT_INSTANT), 100, "0.0 s|0.1 s");
  assert_ticks(tm_axis_horizontal(plot, 0.5, 2.5, TM_UNIT_COUNT), 10, "1|2");
}

static void test_sorting_puts_unavailable_last(void)
{
  g_autoptr(TmSession) session = imported(4, (TmGcField[]){TM_GC_CPU}, (double[]){2, NAN});
  tm_gc_table_set(&session->gcs, 0, TM_GC_CPU, NAN);
  tm_gc_table_set(&session->gcs, 2, TM_GC_CPU, 1);
  const guint32 expected[2][4] = {{2, 1, 3, 0}, {1, 3, 2, 0}};
  for (int descending = 0; descending < 2; descending++) {
    g_autoptr(GArray) rows = tm_scope_select(&TM_SCOPE_WHOLE, session);
    tm_column_sort(session, TM_GC_CPU, descending, rows);
    g_assert_cmpmem(rows->data, rows->len * sizeof(guint32), expected[descending],
                    sizeof expected[0]);
  }
  g_assert_null(tm_column_text(session, TM_GC_CPU, 0));
}

/* Files can hold any number, and windows can be any size. */
static void test_odd_figures_still_draw(void)
{
  const double values[] = {0, -1, 1e-300, 1e300};
  for (gsize i = 0; i < G_N_ELEMENTS(values) * 8; i++) {
    double value = values[i / 4 % 4];
    g_autoptr(TmSession) session =
        imported(i % 3, (TmGcField[]){TM_GC_PAUSE, TM_GC_WALL, TM_GC_MARK, TM_GC_HEAP_USED_BYTES},
                 (double[]){value, value, value, value, NAN});
    g_autoptr(TmTimeline) timeline = tm_timeline_new(session, &TM_SCOPE_WHOLE, i / 16, 0, NULL);
    TmTimelineView view = {tm_timeline_extent(timeline, i & 1), i & 1, i & 2};
    for (int side = 5; side < 1000; side *= 12) {
      g_autoptr(Picture) picture = picture_new(side, side);
      picture_draw(picture, timeline, view);
    }
  }
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/timeline/phases", test_phases_stack_inside_pause);
  g_test_add_func("/timeline/wall", test_wall_never_holds_phases);
  g_test_add_func("/timeline/cpu-only", test_cpu_only);
  g_test_add_func("/timeline/gaps", test_unavailable_is_a_gap);
  g_test_add_func("/timeline/stalls", test_zooming_in_shows_stalls);
  g_test_add_func("/timeline/lanes", test_hidden_gcs_and_lanes);
  g_test_add_func("/timeline/scrolling", test_tall_list_scrolls);
  g_test_add_func("/timeline/state-band", test_state_band);
  g_test_add_func("/timeline/ticks", test_ticks);
  g_test_add_func("/timeline/sorting", test_sorting_puts_unavailable_last);
  g_test_add_func("/timeline/odd-figures", test_odd_figures_still_draw);
  return g_test_run();
}
