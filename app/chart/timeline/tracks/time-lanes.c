/* The lanes layout: a track for each kind of time, on a scale of its own. Where GCs share a pixel,
 * each lane shows the longest of its own kind. */
#include "analysis/gc-wording.h"
#include "chart/batch.h"
#include "chart/timeline/tracks/gc-hit.h"
#include "chart/timeline/tracks/time-plot.h"

#include <glib/gi18n.h>

#define N_MAIN_LANES 3
#define LEAST_LINES 1
#define ENOUGH_LINES 3

static void add_bar(TmBatch *batch, const TmTimePlot *plot, double x, double width, double seconds)
{
  double height = tm_time_plot_height(plot, seconds);
  tm_batch_add(batch, x, plot->y.min_px - height, width, height);
}

static void paint_stalls(const TmTimePlot *plot, TmPainter *painter, guint32 row)
{
  g_autoptr(GArray) stalls = tm_time_plot_stalls(plot, row, plot->series);
  TmBatch batch;
  tm_batch_begin(&batch, painter, tm_series_color(painter->theme, plot->series));
  for (guint i = 0; i < stalls->len; i++) {
    const TmPlacedStall *placed = &g_array_index(stalls, TmPlacedStall, i);
    if (tm_stall_time(placed->stall, plot->series) > 0)
      add_bar(&batch, plot, placed->x, placed->width, tm_stall_time(placed->stall, plot->series));
  }
  tm_batch_end(&batch);
}

static void paint_gcs(const TmTimePlot *plot, TmPainter *painter)
{
  gboolean has_stalls = tm_series_has_stalls(plot->series);
  gboolean has_widened = FALSE;
  TmBatch batch;
  tm_batch_begin(&batch, painter, tm_series_color(painter->theme, plot->series));
  for (guint i = 0; i < plot->bars->columns->len; i++) {
    const TmPixelColumn *column = &g_array_index(plot->bars->columns, TmPixelColumn, i);
    float seconds = column->extremes.high[plot->series];
    if (!(seconds > 0) ||
        (has_stalls && tm_gc_bars_is_opened(plot->bars, column->extremes.tallest)))
      continue;
    gboolean widens = !has_widened && seconds == plot->bars->extremes.high[plot->series] &&
                      column->width < TM_LEAST_TALLEST_WIDTH;
    add_bar(&batch, plot, column->x - widens, widens ? TM_LEAST_TALLEST_WIDTH : column->width,
            seconds);
    has_widened |= widens;
  }
  tm_batch_end(&batch);
}

static guint32 find_longest(const TmTimeline *timeline, const TmTimelineView *view, TmSeries series)
{
  const TmGcIndex *index = &timeline->index;
  const double *xs = tm_timeline_xs(timeline, view->by_number);
  guint32 first = tm_gc_index_find(index, xs, 0, view->range.start);
  guint32 end = tm_gc_index_find(index, xs, first, nextafter(view->range.end, INFINITY));
  return tm_gc_index_highest(index, first, end, series);
}

static char *choose_title(const TmTimePlot *plot)
{
  const char *label = tm_series_label(&plot->timeline->map, plot->series);
  if (plot->bars->opened->len > 0 && tm_series_has_stalls(plot->series))
    /* Translators: this and the next two follow "Wall", "Mark" or "Sweep". */
    return g_strdup_printf(_("%s per stall"), label);
  return g_strdup_printf(
      tm_time_plot_is_crowded(plot) ? _("%s, each pixel’s longest") : _("%s per GC"), label);
}

/* It is marking that makes a GC major. */
static gboolean shows_majors(const TmTrack *track, const TmTimelineFrame *frame)
{
  return tm_timeline_shows(frame->timeline, TM_SERIES_MARK)
             ? track->kind->series == TM_SERIES_MARK
             : track == tm_timeline_frame_track(frame, 0);
}

static void paint(const TmTrack *track, const TmTimelineFrame *frame, TmPainter *painter)
{
  TmTimePlot plot = tm_time_plot(track, frame, painter);
  g_autofree char *title = choose_title(&plot);
  tm_time_plot_paint_title(&plot, painter, title,
                           find_longest(frame->timeline, &frame->view, plot.series));
  if (!tm_time_plot_paint_ground(&plot, painter))
    return;
  if (tm_series_has_stalls(plot.series))
    tm_time_plot_paint_opened(&plot, painter, paint_stalls);
  paint_gcs(&plot, painter);
  if (shows_majors(track, frame))
    tm_time_plot_paint_majors(&plot, painter);
  tm_time_plot_paint_asterisks(&plot, painter);
}

static gboolean is_offered(const TmTrackKind *kind, const TmTimeline *timeline)
{
  return timeline->map.in_lanes && tm_timeline_shows(timeline, kind->series);
}

/* In a low window wall, mark and sweep fill the view, and the other tracks are scrolled to. */
static TmTrackSize measure(const TmTimelineFrame *frame, TmPainter *painter)
{
  double line = painter->line_height;
  double height = tm_timeline_frame_plot_height(frame, painter, N_MAIN_LANES);
  return (TmTrackSize){CLAMP(height, LEAST_LINES * line, ENOUGH_LINES * line), TM_SHARE_REST,
                       tm_y_axis_width(painter)};
}

static void find_hit(const TmTrack *track, const TmTimelineFrame *frame, double x, double y,
                     TmHit *hit)
{
  if (x >= track->plot.x)
    tm_hit_gc_bar(hit, &frame->bars, track->kind->series, x);
}

static char *describe(const TmTrack *track, const TmTimeline *timeline, const TmTimelineView *view)
{
  TmSeries series = track->kind->series;
  guint32 row = find_longest(timeline, view, series);
  if (row == TM_NONE)
    return NULL;
  g_autofree char *time = tm_format_value(timeline->plotted.values[series][row], TM_UNIT_DURATION);
  g_autofree char *name = tm_gc_name(timeline->session, row);
  /* Translators: "Sweep lane: at most 3 ms, in GC 12." */
  return g_strdup_printf(_("%s lane: at most %s, in %s."), tm_series_label(&timeline->map, series),
                         time, name);
}

#define LANE(of)                                                             \
  {                                                                          \
    is_offered, measure, paint, find_hit, tm_time_track_highlight, describe, \
        .read_out = tm_time_track_read_out, .is_shaded = TRUE, .series = of  \
  }

const TmTrackKind TM_WALL_TRACK = LANE(TM_SERIES_WALL);
const TmTrackKind TM_CPU_TRACK = LANE(TM_SERIES_CPU);
const TmTrackKind TM_MARK_TRACK = LANE(TM_SERIES_MARK);
const TmTrackKind TM_SWEEP_TRACK = LANE(TM_SERIES_SWEEP);
const TmTrackKind TM_COMPACT_TRACK = LANE(TM_SERIES_COMPACT);
const TmTrackKind TM_PAUSE_TRACK = LANE(TM_SERIES_PAUSE);
