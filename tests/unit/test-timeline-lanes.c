/* Wall, mark and sweep in lanes and on a logarithmic scale, and the captions that go with them. */
#include "chart/timeline/overlay.h"
#include "timeline-sample.h"

#include <string.h>

static const TmSeries LANES[] = {TM_SERIES_WALL, TM_SERIES_MARK, TM_SERIES_SWEEP};

static Picture *draw(TmSession *session, TmLayout layout, TmTimelineView view)
{
  g_autoptr(TmTimeline) timeline = tm_timeline_new(session, &TM_SCOPE_WHOLE, layout, 0, NULL);
  if (view.range.end == 0)
    view.range = tm_timeline_extent(timeline, view.by_number);
  Picture *picture = picture_new(900, 700);
  picture_draw(picture, timeline, view);
  return picture;
}

static void add_imported(TmSession *session, double wall, double mark, double sweep)
{
  TmGcTable *gcs = &session->gcs;
  guint32 row = tm_gc_table_append(gcs);
  tm_gc_table_set(gcs, row, TM_GC_NUMBER, row + 1);
  tm_gc_table_set(gcs, row, TM_GC_START, row);
  tm_gc_table_set(gcs, row, TM_GC_PAUSE, mark + sweep);
  tm_gc_table_set(gcs, row, TM_GC_WALL, wall);
  tm_gc_table_set(gcs, row, TM_GC_MARK, mark);
  tm_gc_table_set(gcs, row, TM_GC_SWEEP, sweep);
}

/* The second is an incremental major, as Ruby reports one. */
static TmSession *three_gcs(void)
{
  TmSession *session = tm_session_new();
  session->has_gc_data = TRUE;
  tm_session_add_process(session);
  add_imported(session, 0.0016, 0.0009, 0.0007);
  add_imported(session, 0.0051, 0.045, 0.005);
  add_imported(session, 0.1001, 0.1, 0.0001);
  tm_session_finish(session);
  return session;
}

static int count_pixels(Picture *picture, guint track, guint32 row, TmSeries series)
{
  TmRect plot = tm_timeline_frame_track(picture->frame, track)->plot;
  double x = tm_gc_bars_place(&picture->frame->bars, row).start;
  int count = 0;
  for (int y = 0; y < plot.height; y++)
    count +=
        picture_has_color(picture, x, plot.y + y, tm_series_color(picture->painter.theme, series));
  return count;
}

static gboolean card_says(const TmHit *hit, const char *part)
{
  for (guint i = 0; i < hit->card->len; i++)
    if (strstr(g_array_index(hit->card, TmCardLine, i).label, part))
      return TRUE;
  return FALSE;
}

static TmHit hit_gc(const Picture *picture, guint track, guint32 row)
{
  return tm_timeline_frame_hit(picture->frame, tm_gc_bars_middle(&picture->frame->bars, row),
                               tm_timeline_frame_track(picture->frame, track)->plot.y + 1);
}

static void test_bars_are_as_tall_as_their_times(void)
{
  static const TmGcField FIELDS[] = {TM_GC_WALL, TM_GC_MARK, TM_GC_SWEEP};
  g_autoptr(TmSession) session = three_gcs();
  for (int logarithmic = FALSE; logarithmic <= TRUE; logarithmic++) {
    g_autoptr(Picture) picture = draw(
        session, TM_LAYOUT_LANES, (TmTimelineView){.by_number = TRUE, .logarithmic = logarithmic});
    g_assert_cmpuint(picture->frame->tracks->len, ==, 3);
    for (guint lane = 0; lane < 3; lane++) {
      TmAxis y = picture_scale(picture, lane);
      g_assert_cmpfloat_with_epsilon(y.min_px - y.max_px, picture->y.min_px - picture->y.max_px,
                                     1.5);
      for (guint32 row = 0; row < 3; row++) {
        double seconds = session->gcs.columns[FIELDS[lane]][row];
        double share = logarithmic ? log(seconds / y.min) / log(y.max / y.min) : seconds / y.max;
        g_assert_cmpfloat_with_epsilon(count_pixels(picture, lane, row, LANES[lane]),
                                       share * (y.min_px - y.max_px), 1);
      }
    }
    g_assert_cmpfloat(picture_scale(picture, 2).max, <=, 0.01);
  }
}

static void test_stacked_log_scale_keeps_sweep(void)
{
  g_autoptr(TmSession) session = three_gcs();
  g_autoptr(Picture) picture =
      draw(session, TM_LAYOUT_STACKED, (TmTimelineView){.by_number = TRUE, .logarithmic = TRUE});
  int mark = count_pixels(picture, 0, 1, TM_SERIES_MARK);
  int sweep = count_pixels(picture, 0, 1, TM_SERIES_SWEEP);
  g_assert_cmpfloat_with_epsilon(mark + sweep,
                                 picture->y.min_px - tm_axis_to_pixel(&picture->y, 0.05), 1);
  g_assert_cmpfloat_with_epsilon(sweep, (mark + sweep) / 10.0, 1);
  g_assert_cmpint(count_pixels(picture, 0, 2, TM_SERIES_SWEEP), ==, 2);
}

/* The longest sweep belongs to a GC that is not the longest of its pixel. */
static void test_each_lane_keeps_its_own_longest(void)
{
  const guint32 length = 50000, spike = SAMPLE_SPIKE_ROW(length), sweeper = spike + 1;
  g_autoptr(TmSession) session = sample_recording(length, 1);
  tm_gc_table_set(&session->gcs, sweeper, TM_GC_SWEEP, 0.02);
  tm_session_finish(session);
  g_autoptr(Picture) picture = draw(session, TM_LAYOUT_LANES, (TmTimelineView){0});
  const TmTimelineFrame *frame = picture->frame;
  g_assert_cmpfloat(tm_gc_bars_middle(&frame->bars, spike), ==,
                    tm_gc_bars_middle(&frame->bars, sweeper));
  g_assert_cmpuint(frame->bars.extremes.tallest, ==, spike);

  TmAxis y = picture_scale(picture, 2);
  g_assert_cmpfloat_with_epsilon(count_pixels(picture, 2, sweeper, TM_SERIES_SWEEP),
                                 0.02 / y.max * (y.min_px - y.max_px), 1);
  g_auto(TmHit) hit = hit_gc(picture, 2, sweeper);
  g_assert_cmpuint(tm_focus_id(hit.focus, TM_FOCUS_GC), ==, sweeper);
  g_autofree char *spoken = tm_tracks_describe(frame->timeline, &frame->view);
  g_autofree char *expected =
      g_strdup_printf("Sweep lane: at most 20.0 ms, in GC %u.", sweeper + 7);
  g_assert_nonnull(strstr(spoken, expected));
}

static void test_every_track_is_spoken(void)
{
  for (guint n_processes = 1; n_processes <= 2; n_processes++) {
    g_autoptr(TmSession) session = sample_recording(1000, n_processes);
    tm_session_finish(session);
    g_autoptr(Picture) picture = draw(session, TM_LAYOUT_LANES, (TmTimelineView){0});
    const TmTimelineFrame *frame = picture->frame;
    g_autofree char *spoken = tm_tracks_describe(frame->timeline, &frame->view);
    const char *const parts[] = {"Wall lane: ",
                                 "Mark lane: ",
                                 "Sweep lane: ",
                                 "Heap Used",
                                 "RSS",
                                 n_processes == 1
                                     ? "ON through Server#handle at first, then 1999 changes."
                                     : "Processes with a GC in view: 2 of 2."};
    g_assert_cmpuint(frame->tracks->len, ==, G_N_ELEMENTS(parts));
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++)
      g_assert_nonnull(strstr(spoken, parts[i]));
  }
}

static void test_short_wall_is_explained(void)
{
  g_autoptr(TmSession) session = three_gcs();
  for (TmLayout layout = TM_LAYOUT_STACKED; layout <= TM_LAYOUT_LANES; layout++) {
    g_autoptr(Picture) picture = draw(session, layout, (TmTimelineView){.by_number = TRUE});
    for (guint32 row = 0; row < 3; row++) {
      g_auto(TmHit) hit = hit_gc(picture, 0, row);
      g_assert_cmpint(card_says(&hit, "incremental marking"), ==, row == 1);
      g_assert_cmpint(
          g_array_index(picture->frame->bars.columns, TmPixelColumn, row).extremes.has_short_wall,
          ==, row == 1);
    }
  }
  session->phases_are_cpu = TRUE;
  g_autoptr(Picture) unlike = draw(session, TM_LAYOUT_LANES, (TmTimelineView){0});
  g_assert_false(unlike->frame->bars.extremes.has_short_wall);
}

/* Each reading has a border in its lane's colour, left of the bar. */
static void test_cursor_reads_out_in_every_lane(void)
{
  g_autoptr(TmSession) session = three_gcs();
  g_autoptr(Picture) picture = draw(session, TM_LAYOUT_LANES, (TmTimelineView){.by_number = TRUE});
  double x = tm_gc_bars_place(&picture->frame->bars, 1).start - 20;
  for (int has_cursor = FALSE; has_cursor <= TRUE; has_cursor++) {
    tm_paint_cursor(picture->frame, &picture->painter,
                    tm_focus_on(TM_FOCUS_GC, has_cursor ? 1 : TM_NONE));
    cairo_surface_flush(picture->surface);
    for (guint lane = 0; lane < 3; lane++)
      g_assert_cmpint(picture_has_color(picture, x,
                                        tm_timeline_frame_track(picture->frame, lane)->plot.y + 1,
                                        tm_series_color(picture->painter.theme, LANES[lane])),
                      ==, has_cursor);
  }
}

/* The first process forks, and ends its sweep only after the second has done all its work. */
static void test_caption_is_not_an_idle_parents(void)
{
  g_autoptr(TmSession) session = sample_recording(40, 2);
  for (guint32 row = 1; row < 40; row++)
    session->gcs.rows[row].process = 1;
  g_array_index(session->stalls, TmStall, 1).start = 9;
  tm_gc_table_set(&session->gcs, 0, TM_GC_SPAN, 9.001);
  tm_session_finish(session);

  const guint32 chosen[] = {20, TM_NONE, 0}, captioned[] = {20, 20, 0};
  for (gsize i = 0; i < G_N_ELEMENTS(chosen); i++) {
    TmTimelineView view = {tm_times_around(session, 20),
                           .focus = tm_focus_on(TM_FOCUS_GC, chosen[i])};
    g_autoptr(Picture) picture = draw(session, TM_LAYOUT_LANES, view);
    g_assert_true(tm_gc_bars_is_opened(&picture->frame->bars, 0));
    g_assert_cmpuint(g_array_index(picture->frame->bars.opened, guint32, 0), ==, captioned[i]);
    g_auto(TmHit) hit = hit_gc(picture, 0, 20);
    g_assert_cmpuint(tm_focus_id(hit.focus, TM_FOCUS_GC), ==, captioned[i]);
  }

  /* Zoomed to the parent's GC, the child's are too many to open. */
  TmTimelineView view = {{0, 9.5}, .focus = tm_focus_on(TM_FOCUS_GC, 0)};
  g_autoptr(Picture) parent = draw(session, TM_LAYOUT_LANES, view);
  g_assert_cmpuint(parent->frame->bars.opened->len, ==, 1);
  g_assert_true(tm_gc_bars_is_opened(&parent->frame->bars, 0));
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/lanes/heights", test_bars_are_as_tall_as_their_times);
  g_test_add_func("/lanes/stacked-log", test_stacked_log_scale_keeps_sweep);
  g_test_add_func("/lanes/own-longest", test_each_lane_keeps_its_own_longest);
  g_test_add_func("/lanes/spoken", test_every_track_is_spoken);
  g_test_add_func("/lanes/short-wall", test_short_wall_is_explained);
  g_test_add_func("/lanes/cursor", test_cursor_reads_out_in_every_lane);
  g_test_add_func("/lanes/caption", test_caption_is_not_an_idle_parents);
  return g_test_run();
}
