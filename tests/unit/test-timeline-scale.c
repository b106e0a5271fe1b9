/* Level of detail. With "-m perf" it also prints the times that bench/chart.py reads. */
#include "analysis/gc-figures.h"
#include "chart/timeline/overview.h"
#include "timeline-sample.h"

#include <stdio.h>
#include <time.h>

static TmTimeline *sample_timeline(guint32 n_gcs, guint n_processes)
{
  g_autoptr(TmSession) session = sample_recording(n_gcs, n_processes);
  tm_session_finish(session);
  return tm_timeline_new(session, &TM_SCOPE_WHOLE, TM_LAYOUT_STACKED, 0, NULL);
}

static TmTimeline *in_lanes(const TmTimeline *timeline)
{
  return tm_timeline_new(timeline->session, &TM_SCOPE_WHOLE, TM_LAYOUT_LANES, 0, NULL);
}

static void test_extremes_match_a_plain_search(void)
{
  g_autoptr(TmTimeline) timeline = sample_timeline(20011, 1);
  const TmGcTable *gcs = &timeline->session->gcs;
  for (int trial = 0; trial < 400; trial++) {
    guint32 first = g_test_rand_int_range(0, gcs->length);
    guint32 end = first + g_test_rand_int_range(0, 2 << trial % 15);
    end = MIN(end, gcs->length);
    float longest = -INFINITY, major = -INFINITY, low = INFINITY, high = -INFINITY;
    for (guint32 row = first; row < end; row++) {
      longest = fmaxf(longest, gcs->columns[TM_GC_PAUSE][row]);
      if (gcs->rows[row].major == TM_YES)
        major = fmaxf(major, gcs->columns[TM_GC_PAUSE][row]);
      low = fminf(low, gcs->columns[TM_GC_HEAP_LIVE_SLOTS][row]);
      high = fmaxf(high, gcs->columns[TM_GC_HEAP_LIVE_SLOTS][row]);
    }
    TmExtremes found = tm_gc_index_extremes(&timeline->index, first, end);
    g_assert_cmpfloat(found.height, ==, longest);
    g_assert_cmpfloat(found.major_height, ==, major);
    g_assert_cmpfloat(found.low[TM_SERIES_HEAP_USED - TM_N_TIMES], ==, low);
    g_assert_cmpfloat(found.high[TM_SERIES_HEAP_USED], ==, high);
    if (end > first)
      g_assert_cmpfloat((float)gcs->columns[TM_GC_PAUSE][found.tallest], ==, longest);
  }
}

static void assert_spike_is_drawn(Picture *picture, guint32 spike)
{
  const TmTimelineFrame *frame = picture->frame;
  guint32 in_view = 0;
  guint32 in_columns = 0;
  tm_gc_index_extremes_between(&frame->timeline->index, frame->bars.xs, frame->view.range,
                               &in_view);
  for (guint i = 0; i < frame->bars.columns->len; i++)
    in_columns += g_array_index(frame->bars.columns, TmPixelColumn, i).end -
                  g_array_index(frame->bars.columns, TmPixelColumn, i).first;
  g_assert_cmpuint(in_columns, ==, in_view);

  double x = tm_gc_bars_place(&frame->bars, spike).start;
  double y = tm_axis_to_pixel(&picture->y, SAMPLE_SPIKE_SECONDS) + 2;
  g_assert_true(
      picture_has_color(picture, x, y, tm_series_color(picture->painter.theme, TM_SERIES_PAUSE)));
  g_auto(TmHit) hit = tm_timeline_frame_hit(frame, x + 0.5, y);
  g_assert_cmpuint(tm_focus_id(hit.focus, TM_FOCUS_GC), ==, spike);
}

static void test_longest_pause_is_never_hidden(void)
{
  const guint32 length = 100000;
  g_autoptr(Picture) picture = picture_new(900, 500);
  for (guint n_processes = 1; n_processes <= 3; n_processes += 2) {
    g_autoptr(TmTimeline) timeline = sample_timeline(length, n_processes);
    for (int trial = 0; trial < 24; trial++) {
      TmTimelineView view = {.by_number = trial & 1, .logarithmic = trial & 2};
      TmInterval extent = tm_timeline_extent(timeline, view.by_number);
      double x = tm_row_x(tm_timeline_xs(timeline, view.by_number), SAMPLE_SPIKE_ROW(length));
      double width = (extent.end - extent.start) / pow(4, trial / 4);
      double start = x - width * g_test_rand_double_range(0.01, 0.99);
      view.range =
          tm_timeline_confine(timeline, view.by_number, (TmInterval){start, start + width});
      picture_draw(picture, timeline, view);
      assert_spike_is_drawn(picture, SAMPLE_SPIKE_ROW(length));
    }
  }
}

static double cpu_seconds(void)
{
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec + now.tv_nsec / 1e9;
}

/* Each frame looks at another place, as in panning, and away from the spike's tall scale. */
static double time_frame(Picture *picture, TmTimeline *timeline, double zoom)
{
  TmInterval extent = tm_timeline_extent(timeline, FALSE);
  double width = (extent.end - extent.start) / zoom;
  double start = extent.start + (extent.end - width) * g_test_rand_double_range(0.4, 1);
  double before = cpu_seconds();
  picture_draw(picture, timeline, (TmTimelineView){{start, start + width}});
  return cpu_seconds() - before;
}

static void print_frame_times(gconstpointer n_processes)
{
  enum {
    ROUNDS = 15
  };
  g_autoptr(Picture) picture = picture_new(1700, 850);
  g_autoptr(TmTimeline) small = sample_timeline(10000, GPOINTER_TO_UINT(n_processes));
  g_autoptr(TmTimeline) large = sample_timeline(1000000, GPOINTER_TO_UINT(n_processes));
  g_autoptr(TmTimeline) small_lanes = in_lanes(small), large_lanes = in_lanes(large);
  TmTimeline *const timelines[] = {small, large, small_lanes, large_lanes};
  for (int zoom = 1; zoom < 2000000; zoom *= 2) {
    double times[G_N_ELEMENTS(timelines)][ROUNDS];
    for (int round = 0; round < ROUNDS; round++)
      for (gsize i = 0; i < G_N_ELEMENTS(timelines); i++)
        times[i][round] = time_frame(picture, timelines[i], zoom);
    printf("# frame %u %d", GPOINTER_TO_UINT(n_processes), zoom);
    for (gsize i = 0; i < G_N_ELEMENTS(timelines); i++)
      printf(" %.0f", tm_distribution_of(times[i], ROUNDS).p50 * 1e6);
    printf("\n");
  }
  for (int round = 0; round < ROUNDS; round++) {
    double before = cpu_seconds();
    g_free(tm_overview_new(large->session, &TM_SCOPE_WHOLE));
    printf("# overview %u %.0f\n", GPOINTER_TO_UINT(n_processes), (cpu_seconds() - before) * 1e6);
  }
}

/* Every timeline is kept, so that each is built in fresh memory, as on opening a file. */
static void print_huge_times(gconstpointer data)
{
  enum {
    ROUNDS = 5
  };
  guint n_processes = GPOINTER_TO_UINT(data);
  g_autoptr(Picture) picture = picture_new(1700, 850);
  g_autoptr(TmTimeline) large = sample_timeline(1000000, n_processes);
  g_autoptr(TmTimeline) huge = sample_timeline(10000000, n_processes);
  g_autoptr(GPtrArray) built = g_ptr_array_new_with_free_func((GDestroyNotify)tm_timeline_unref);
  for (int round = 0; round < ROUNDS; round++) {
    printf("# index %u", n_processes);
    for (int size = 0; size < 2; size++) {
      double before = cpu_seconds();
      g_ptr_array_add(built, tm_timeline_new((size ? huge : large)->session, &TM_SCOPE_WHOLE,
                                             TM_LAYOUT_STACKED, 0, NULL));
      printf(" %.0f", (cpu_seconds() - before) * 1e6);
    }
    printf("\n");
  }
  for (int zoom = 1; zoom < 20000000; zoom *= 2) {
    double times[3 * ROUNDS];
    for (gsize round = 0; round < G_N_ELEMENTS(times); round++)
      times[round] = time_frame(picture, huge, zoom);
    printf("# huge %u %d %.0f\n", n_processes, zoom,
           tm_distribution_of(times, G_N_ELEMENTS(times)).p50 * 1e6);
  }
}

/* What the window keeps of a growing recording. The reader fills two snapshots in turn. */
typedef struct {
  TmSession *snapshots[2];
  TmTimeline *timeline;
  TmGcFigures *figures;
} LiveView;

static double time_refresh(Picture *picture, LiveView *live, int round, guint32 n_gcs)
{
  TmSession *session = live->snapshots[round % 2];
  g_clear_pointer(&picture->frame, tm_timeline_frame_free);
  sample_grow(session, n_gcs);

  double before = cpu_seconds();
  LiveView older = *live;
  live->timeline = tm_timeline_new(session, &TM_SCOPE_WHOLE, TM_LAYOUT_LANES, 0, older.timeline);
  live->figures = tm_gc_figures_new(session, &TM_SCOPE_WHOLE, FALSE, older.figures);
  g_clear_pointer(&older.timeline, tm_timeline_unref);
  g_clear_pointer(&older.figures, tm_gc_figures_unref);
  TmTimelineView view = {tm_timeline_extent(live->timeline, FALSE)};
  picture_draw(picture, live->timeline, view);
  g_free(tm_tracks_describe(live->timeline, &view));
  return cpu_seconds() - before;
}

/* There are enough rounds for the figures to merge their sorted values at least once. */
static void print_refresh_times(gconstpointer data)
{
  enum {
    ROUNDS = 420,
    NEW_PER_ROUND = 20,
  };
  const guint32 first[] = {10000 - ROUNDS * NEW_PER_ROUND / 2,
                           1000000 - ROUNDS * NEW_PER_ROUND / 2};
  guint n_processes = GPOINTER_TO_UINT(data);
  g_autoptr(Picture) picture = picture_new(1700, 850);
  LiveView views[2] = {0};
  for (int i = 0; i < 4; i++) {
    TmSession *session = views[i / 2].snapshots[i % 2] =
        sample_recording(first[i / 2], n_processes);
    tm_session_finish(session);
    session->reading = 1;
  }
  for (int round = 0; round < ROUNDS; round++) {
    printf("# refresh %u", n_processes);
    for (int size = 0; size < 2; size++)
      printf(" %.0f", 1e6 * time_refresh(picture, &views[size], round,
                                         first[size] + (round + 1) * NEW_PER_ROUND));
    printf("\n");
  }
  for (int size = 0; size < 2; size++) {
    tm_timeline_unref(views[size].timeline);
    tm_gc_figures_unref(views[size].figures);
    tm_session_unref(views[size].snapshots[0]);
    tm_session_unref(views[size].snapshots[1]);
  }
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/timeline/extremes", test_extremes_match_a_plain_search);
  g_test_add_func("/timeline/longest-pause", test_longest_pause_is_never_hidden);
  if (g_test_perf()) {
    g_test_add_data_func("/frame-times/one-process", GUINT_TO_POINTER(1), print_frame_times);
    g_test_add_data_func("/frame-times/many-processes", GUINT_TO_POINTER(32), print_frame_times);
    g_test_add_data_func("/refresh-times/one-process", GUINT_TO_POINTER(1), print_refresh_times);
    g_test_add_data_func("/refresh-times/many-processes", GUINT_TO_POINTER(8), print_refresh_times);
    g_test_add_data_func("/huge-times/one-process", GUINT_TO_POINTER(1), print_huge_times);
    g_test_add_data_func("/huge-times/many-processes", GUINT_TO_POINTER(32), print_huge_times);
  }
  return g_test_run();
}
