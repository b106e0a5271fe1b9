#include "timeline-sample.h"

#include "chart/timeline/tracks/time-plot.h"

#define INTERVAL 0.01

static void add_gc(TmSession *session, GRand *random, guint n_processes, gboolean spike)
{
  TmGcTable *gcs = &session->gcs;
  guint32 row = tm_gc_table_append(gcs);
  gboolean major = g_rand_int_range(random, 0, 20) == 0 && !spike;
  double start = (row + g_rand_double_range(random, 0.1, 0.3)) * INTERVAL;
  double mark = g_rand_double_range(random, 0.0005, 0.001) * (major ? 3 : 1);
  double sweep = g_rand_double_range(random, 0.0002, 0.001);
  double pause = spike ? SAMPLE_SPIKE_SECONDS : (mark + sweep) * 1.1;
  TmStall stalls[] = {{start, mark * 1.1, mark, 0}, {start + 0.004, sweep * 1.1, 0, sweep}};

  TmGc *gc = &gcs->rows[row];
  gc->process = gc->thread = row % n_processes;
  gc->major = major ? TM_YES : TM_NO;
  gc->first_stall = session->stalls->len;
  gc->n_stalls = G_N_ELEMENTS(stalls);
  g_array_append_vals(session->stalls, stalls, gc->n_stalls);
  tm_gc_table_set(gcs, row, TM_GC_NUMBER, row / n_processes + 7);
  tm_gc_table_set(gcs, row, TM_GC_START, start);
  tm_gc_table_set(gcs, row, TM_GC_PAUSE, pause);
  tm_gc_table_set(gcs, row, TM_GC_WALL, mark + sweep);
  tm_gc_table_set(gcs, row, TM_GC_MARK, mark);
  tm_gc_table_set(gcs, row, TM_GC_SWEEP, sweep);
  tm_gc_table_set(gcs, row, TM_GC_SPAN, 0.004 + stalls[1].duration);
  tm_gc_table_set(gcs, row, TM_GC_HEAP_LIVE_SLOTS, g_rand_int_range(random, 40000, 60000));
  tm_gc_table_set(gcs, row, TM_GC_HEAP_TOTAL_SLOTS, 100000);
  tm_gc_table_set(gcs, row, TM_GC_RSS, 1e8 + row % 100 * 1e5);

  TmSlice call = {row * INTERVAL, (row + 0.6) * INTERVAL, gc->thread};
  tm_slices_add(session->slices[TM_SLICE_CALL], &call);
}

TmSession *sample_recording(guint32 n_gcs, guint n_processes)
{
  TmSession *session = tm_session_new();
  session->recorded = session->has_gc_data = TRUE;
  session->settings = tm_settings_new();
  session->settings->initially_on = FALSE;
  tm_settings_add_collector(session->settings, "Server#handle", TM_STATUS_COLLECT, TRUE);
  TmCollectorResult result = {TRUE, n_gcs, 0, INFINITY};
  g_array_append_val(session->collector_results, result);
  for (guint i = 0; i < n_processes; i++) {
    tm_session_add_process(session);
    TmProcess *process = tm_session_process(session, i);
    process->pid = 100 + i;
    process->start = 0;
    process->end = MAX(n_gcs * INTERVAL, 10);
    tm_session_add_thread(session, i, "main");
  }
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (guint32 row = 0; row < n_gcs; row++)
    add_gc(session, random, n_processes, row == SAMPLE_SPIKE_ROW(n_gcs));
  return session;
}

void sample_grow(TmSession *session, guint32 n_gcs)
{
  TmGcTable *gcs = &session->gcs;
  guint n_processes = session->processes->len;
  for (guint32 row = gcs->length - n_processes; row < gcs->length; row++)
    gcs->rows[row].unfinished = false;
  g_autoptr(GRand) random = g_rand_new();
  while (gcs->length < n_gcs) {
    g_rand_set_seed(random, gcs->length);
    add_gc(session, random, n_processes, FALSE);
  }
  for (guint i = 0; i <= n_processes; i++) {
    guint32 row = i < n_processes ? gcs->length - 1 - i : 0;
    gcs->rows[row].unfinished = true;
    gcs->columns[TM_GC_HEAP_LIVE_SLOTS][row] = 40000 + n_gcs % 20000;
  }
  session->end = n_gcs * INTERVAL;
  for (guint i = 0; i < n_processes; i++)
    tm_session_process(session, i)->end = session->end;
}

Picture *picture_new(int width, int height)
{
  Picture *picture = g_new0(Picture, 1);
  picture->surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height);
  tm_painter_init(&picture->painter, cairo_create(picture->surface), tm_theme_get(FALSE, FALSE),
                  NULL);
  return picture;
}

void picture_free(Picture *picture)
{
  g_clear_pointer(&picture->frame, tm_timeline_frame_free);
  tm_painter_clear(&picture->painter);
  cairo_destroy(picture->painter.cr);
  cairo_surface_destroy(picture->surface);
  g_free(picture);
}

TmAxis picture_scale(const Picture *picture, guint track)
{
  return tm_time_plot(tm_timeline_frame_track(picture->frame, track), picture->frame,
                      &picture->painter)
      .y;
}

void picture_draw(Picture *picture, TmTimeline *timeline, TmTimelineView view)
{
  TmRect area = {0, 0, cairo_image_surface_get_width(picture->surface),
                 cairo_image_surface_get_height(picture->surface)};
  view.rows_share = 0.28;
  g_clear_pointer(&picture->frame, tm_timeline_frame_free);
  picture->frame = tm_timeline_frame_new(timeline, &view, &picture->painter, area);
  picture->y = picture_scale(picture, 0);
  tm_paint_rect(&picture->painter, area, picture->painter.theme->background);
  tm_timeline_frame_paint(picture->frame, &picture->painter);
  cairo_surface_flush(picture->surface);
  g_assert_cmpint(cairo_status(picture->painter.cr), ==, CAIRO_STATUS_SUCCESS);
}

gboolean picture_has_color(Picture *picture, double x, double y, TmColor color)
{
  const guint32 *pixels = (const guint32 *)cairo_image_surface_get_data(picture->surface);
  guint32 pixel = pixels[(int)y * cairo_image_surface_get_stride(picture->surface) / 4 + (int)x];
  return fabs((pixel >> 16 & 255) - color.red * 255) < 2 &&
         fabs((pixel >> 8 & 255) - color.green * 255) < 2 &&
         fabs((pixel & 255) - color.blue * 255) < 2;
}
