#include "chart/timeline/tracks/time-plot.h"

#include "analysis/gc-wording.h"

#include <glib/gi18n.h>

#define MARKER_SPACING 9
#define MARKER_LIFT 7
#define DIAMOND_ROOM 4
#define KEY_INDENT 13
#define READING_PADDING 5

TmTimePlot tm_time_plot(const TmTrack *track, const TmTimelineFrame *frame,
                        const TmPainter *painter)
{
  TmSeries series = track->kind->series;
  const TmGcBars *bars = &frame->bars;
  TmInterval durations =
      series == TM_N_SERIES ? bars->durations : tm_gc_bars_durations(bars, series);
  return (TmTimePlot){
      track,
      frame,
      frame->timeline,
      bars,
      series,
      tm_gc_bars_scale(bars, painter, track->plot, durations, frame->view.logarithmic)};
}

double tm_time_plot_height(const TmTimePlot *plot, double seconds)
{
  return MAX(plot->y.min_px - round(tm_axis_to_pixel(&plot->y, seconds)), 1);
}

gboolean tm_time_plot_is_crowded(const TmTimePlot *plot)
{
  const TmPixelColumn *columns = (const TmPixelColumn *)plot->bars->columns->data;
  guint n_columns = plot->bars->columns->len;
  return n_columns > 0 && columns[n_columns - 1].end - columns[0].first > 1.5 * n_columns;
}

static gboolean is_topmost(const TmTrack *track, const TmTimelineFrame *frame)
{
  return track == tm_timeline_frame_track(frame, 0);
}

/* What a track says of a GC: its lane's time, or the whole cost. NAN where there is none. */
static double time_of(const TmTimeline *timeline, TmSeries series, guint32 row)
{
  const double *values =
      series == TM_N_SERIES ? timeline->plotted.bar : timeline->plotted.values[series];
  return values ? values[row] : NAN;
}

static gboolean has_asterisks(const TmTimePlot *plot)
{
  return plot->bars->extremes.has_short_wall &&
         (plot->series == TM_SERIES_WALL || plot->series == TM_N_SERIES);
}

static char *describe_longest(const TmTimePlot *plot, guint32 row)
{
  if (row == TM_NONE || plot->bars->opened->len > 0 ||
      isnan(time_of(plot->timeline, plot->series, row)))
    return NULL;
  g_autofree char *length =
      tm_format_value(time_of(plot->timeline, plot->series, row), TM_UNIT_DURATION);
  g_autofree char *name = tm_gc_name(plot->timeline->session, row);
  /* Translators: a duration, then a name such as "GC 12". */
  return g_strdup_printf(_("Longest in view: %s (%s)"), length, name);
}

/* Where the line is short, the longest GC is left out: half a figure would mislead. */
void tm_time_plot_paint_title(const TmTimePlot *plot, TmPainter *painter, const char *title,
                              guint32 longest)
{
  const char *key = _("Wall is below mark: Ruby leaves incremental marking out of it");
  double key_width = has_asterisks(plot) ? tm_text_width(painter, key, FALSE) + KEY_INDENT : 0;
  g_autofree char *remark = describe_longest(plot, longest);
  double needed = tm_text_width(painter, title, TRUE) + key_width + 3 * painter->line_height;
  if (remark && needed + tm_text_width(painter, remark, FALSE) > plot->track->plot.width)
    g_clear_pointer(&remark, g_free);
  TmRect room = tm_paint_track_title(plot->track, plot->frame, painter, title, remark);
  if (!has_asterisks(plot))
    return;
  if (key_width > room.width)
    key = _("Without incremental marking");
  double y = room.y + room.height / 2;
  tm_paint_asterisk(painter, room.x + 4, y);
  tm_paint_text(painter, room.x + KEY_INDENT, y, key,
                (TmTextStyle){.max_width = MAX(room.width - KEY_INDENT, 1)});
}

gboolean tm_time_plot_paint_ground(const TmTimePlot *plot, TmPainter *painter)
{
  TmRect rect = plot->track->plot;
  if (plot->bars->columns->len > 0 || plot->bars->opened->len > 0) {
    tm_paint_y_axis(painter, &plot->y, rect);
    return TRUE;
  }
  const char *text = plot->timeline->index.length > 0 ? _("No GC starts in this range")
                     : plot->timeline->n_hidden > 0   ? _("No GC began while collection was ON")
                                                      : _("No GC ran");
  tm_paint_rect(painter, (TmRect){rect.x, plot->y.min_px, rect.width, 1}, painter->theme->axis);
  if (is_topmost(plot->track, plot->frame))
    tm_paint_text(
        painter, rect.x + rect.width / 2, rect.y + rect.height / 2, text,
        (TmTextStyle){TM_ALIGN_CENTER, &painter->theme->dim_text, .max_width = rect.width});
  return FALSE;
}

GArray *tm_time_plot_stalls(const TmTimePlot *plot, guint32 row, TmSeries series)
{
  const TmAxis *x = &plot->bars->x;
  const TmGc *gc = &plot->timeline->session->gcs.rows[row];
  const TmStall *stalls = &g_array_index(plot->timeline->session->stalls, TmStall, gc->first_stall);
  GArray *all = g_array_new(FALSE, FALSE, sizeof(TmPlacedStall));
  for (guint32 i = 0; i < gc->n_stalls && stalls[i].start <= x->max; i++) {
    double start = stalls[i].start + (series == TM_SERIES_SWEEP ? stalls[i].mark : 0);
    double end = start + tm_stall_time(&stalls[i], series);
    if (end < x->min)
      continue;
    double left = floor(tm_axis_to_pixel(x, start));
    TmPlacedStall placed = {&stalls[i], left, MAX(round(tm_axis_to_pixel(x, end)) - left - 1, 2)};
    TmPlacedStall *last = all->len ? &g_array_index(all, TmPlacedStall, all->len - 1) : NULL;
    if (!last || last->x != placed.x)
      g_array_append_val(all, placed);
    else if (tm_stall_time(placed.stall, series) > tm_stall_time(last->stall, series))
      *last = placed;
  }
  return all;
}

/* GC numbers repeat from process to process. */
static char *name_in_full(const TmTimeline *timeline, guint32 row)
{
  const TmSession *session = timeline->session;
  g_autofree char *name = tm_gc_name(session, row);
  if (!tm_timeline_is_split(timeline))
    return g_steal_pointer(&name);
  g_autofree char *process = tm_process_name(session, session->gcs.rows[row].process);
  return g_strdup_printf("%s (%s)", name, process);
}

static void paint_caption(const TmTimePlot *plot, TmPainter *painter, guint32 row, TmRect box)
{
  const TmSession *session = plot->timeline->session;
  const TmGc *gc = &session->gcs.rows[row];
  gboolean topmost = is_topmost(plot->track, plot->frame);
  double x = box.x + 6;
  double y = box.y + 2 + painter->line_height / 2;
  if (topmost && gc->major == TM_YES && tm_timeline_shows(plot->timeline, TM_SERIES_MAJOR)) {
    tm_paint_marker(painter, TM_SERIES_MAJOR, x + 4, y);
    x += KEY_INDENT;
  }
  g_autofree char *name = tm_gc_name(session, row);
  g_autofree char *full_name = name_in_full(plot->timeline, row);
  g_autofree char *time =
      tm_format_value(plot->series == TM_N_SERIES ? tm_gc_table_get(&session->gcs, row, TM_GC_PAUSE)
                                                  : time_of(plot->timeline, plot->series, row),
                      TM_UNIT_DURATION);
  g_autofree char *count = tm_format_value(gc->n_stalls, TM_UNIT_COUNT);
  g_autofree char *whole =
      topmost
          /* Translators: "GC 12: 3 ms in 5 stalls" */
          ? g_strdup_printf(ngettext("%s: %s in %s stall", "%s: %s in %s stalls", gc->n_stalls),
                            full_name, time, count)
          : g_strdup_printf("%s: %s", name, time);
  const char *const captions[] = {whole, topmost ? name : time};
  for (gsize i = 0; i < G_N_ELEMENTS(captions); i++)
    if (tm_text_width(painter, captions[i], FALSE) <= box.x + box.width - x - 4) {
      tm_paint_text(painter, x, y, captions[i], (TmTextStyle){0});
      return;
    }
}

static TmRect box_of(const TmTimePlot *plot, guint index)
{
  TmInterval place =
      tm_gc_bars_place(plot->bars, g_array_index(plot->bars->opened, guint32, index));
  double left = MAX(place.start, plot->bars->x.min_px);
  double right = MIN(place.end, plot->bars->x.max_px);
  return (TmRect){left, plot->track->plot.y, right - left, plot->track->plot.height};
}

/* Those of different processes can overlap, and their captions then would too. */
static gboolean has_room_for_caption(const TmTimePlot *plot, guint index)
{
  TmRect box = box_of(plot, index);
  for (guint i = 0; i < index; i++) {
    TmRect other = box_of(plot, i);
    if (other.x + 2 < box.x + box.width && box.x + 2 < other.x + other.width)
      return FALSE;
  }
  return TRUE;
}

/* A box without its caption would seem to belong to the GC that has one, so it is left out. */
void tm_time_plot_paint_opened(const TmTimePlot *plot, TmPainter *painter,
                               TmStallPainter *paint_stalls)
{
  TmColor grey = painter->theme->roles[TM_COLOR_PAUSE];
  tm_paint_clip(painter, plot->track->plot);
  for (guint i = plot->bars->opened->len; i-- > 0;) {
    guint32 row = g_array_index(plot->bars->opened, guint32, i);
    TmRect box = box_of(plot, i);
    gboolean is_captioned = has_room_for_caption(plot, i);
    if (is_captioned) {
      tm_paint_rect(painter, box, tm_color_with_alpha(grey, 0.14));
      tm_paint_rect(painter, (TmRect){box.x, box.y, 1, box.height}, tm_color_with_alpha(grey, 0.6));
    }
    paint_stalls(plot, painter, row);
    if (is_captioned)
      paint_caption(plot, painter, row, box);
  }
  cairo_restore(painter->cr);
}

/* Each of these gives the time above which a column has a marker, or a negative one for none. */
typedef double MarkerTime(const TmTimePlot *plot, const TmExtremes *extremes);

static double major_time(const TmTimePlot *plot, const TmExtremes *extremes)
{
  if (extremes->tallest_major == TM_NONE ||
      tm_gc_bars_is_opened(plot->bars, extremes->tallest_major))
    return -1;
  return plot->series == TM_N_SERIES ? extremes->major_height : extremes->high[plot->series];
}

static double asterisk_time(const TmTimePlot *plot, const TmExtremes *extremes)
{
  return extremes->has_short_wall ? extremes->high[TM_SERIES_WALL] : -1;
}

typedef struct {
  double x, y;
} Point;

/* Of markers that would overlap, the highest is kept. */
static GArray *place_markers(const TmTimePlot *plot, MarkerTime *time_for, double lift)
{
  GArray *points = g_array_new(FALSE, FALSE, sizeof(Point));
  double group_start = -INFINITY;
  for (guint i = 0; i < plot->bars->columns->len; i++) {
    const TmPixelColumn *column = &g_array_index(plot->bars->columns, TmPixelColumn, i);
    double seconds = time_for(plot, &column->extremes);
    if (!(seconds >= 0))
      continue;
    Point point = {column->x + column->width / 2,
                   plot->y.min_px - tm_time_plot_height(plot, seconds) - lift};
    if (column->x - group_start >= MARKER_SPACING) {
      group_start = column->x;
      g_array_append_val(points, point);
    } else if (point.y < g_array_index(points, Point, points->len - 1).y) {
      g_array_index(points, Point, points->len - 1) = point;
    }
  }
  return points;
}

void tm_time_plot_paint_majors(const TmTimePlot *plot, TmPainter *painter)
{
  if (!tm_timeline_shows(plot->timeline, TM_SERIES_MAJOR))
    return;
  double lift = MARKER_LIFT + (plot->series == TM_N_SERIES ? DIAMOND_ROOM : 0);
  g_autoptr(GArray) points = place_markers(plot, major_time, lift);
  for (guint i = 0; i < points->len; i++)
    tm_paint_marker(painter, TM_SERIES_MAJOR, g_array_index(points, Point, i).x,
                    g_array_index(points, Point, i).y);
}

/* In a lane they lie along the top, clear of taller neighbours. On a stacked bar each takes the
 * place of the wall time's marker. */
void tm_time_plot_paint_asterisks(const TmTimePlot *plot, TmPainter *painter)
{
  if (!has_asterisks(plot))
    return;
  g_autoptr(GArray) points = place_markers(plot, asterisk_time, 0);
  for (guint i = 0; i < points->len; i++) {
    Point point = g_array_index(points, Point, i);
    if (plot->series == TM_N_SERIES) {
      cairo_arc(painter->cr, point.x, point.y, 5, 0, 2 * G_PI);
      tm_paint_fill(painter, painter->theme->background);
    } else {
      point.y = plot->track->plot.y + 5;
    }
    tm_paint_asterisk(painter, point.x, point.y);
  }
}

void tm_time_track_highlight(const TmTrack *track, const TmTimelineFrame *frame, TmPainter *painter,
                             TmFocus focus, TmColor color)
{
  guint32 row = tm_focus_id(focus, TM_FOCUS_GC);
  if (isnan(tm_gc_bars_middle(&frame->bars, row)))
    return;
  TmInterval place = tm_gc_bars_place(&frame->bars, row);
  double left = MAX(place.start, frame->x.min_px) - 3;
  double right = MIN(place.end, frame->x.max_px + frame->bars.width) + 3;
  if (tm_gc_bars_is_opened(&frame->bars, row))
    color.alpha /= 3;
  tm_paint_rect(painter, (TmRect){left, track->plot.y, right - left, track->plot.height}, color);
}

static char *reading_of(const TmTrack *track, const TmTimelineFrame *frame, guint32 row)
{
  const TmTimeline *timeline = frame->timeline;
  double seconds = time_of(timeline, track->kind->series, row);
  g_autofree char *name = name_in_full(timeline, row);
  g_autofree char *time = tm_format_value(seconds, TM_UNIT_DURATION);
  if (track->kind->series == TM_N_SERIES && isnan(seconds))
    return g_steal_pointer(&name);
  return is_topmost(track, frame) ? g_strdup_printf("%s: %s", name, time) : g_steal_pointer(&time);
}

/* Left of the GC where it fits, since the card prefers the right. An opened GC has its caption. */
void tm_time_track_read_out(const TmTrack *track, const TmTimelineFrame *frame, TmPainter *painter,
                            TmFocus focus)
{
  guint32 row = tm_focus_id(focus, TM_FOCUS_GC);
  if (isnan(tm_gc_bars_middle(&frame->bars, row)) || tm_gc_bars_is_opened(&frame->bars, row))
    return;
  g_autofree char *text = reading_of(track, frame, row);
  TmInterval place = tm_gc_bars_place(&frame->bars, row);
  TmRect box = {0, track->plot.y + 1.5, tm_text_width(painter, text, TRUE) + 2 * READING_PADDING,
                painter->line_height + 2};
  box.x = round(place.start - READING_PADDING - box.width) - 0.5;
  if (box.x < track->plot.x)
    box.x = round(place.end + READING_PADDING) + 0.5;
  tm_path_rounded_rect(painter->cr, box, 4);
  tm_paint_set_color(painter, painter->theme->card);
  cairo_fill_preserve(painter->cr);
  tm_paint_stroke(painter,
                  track->kind->series == TM_N_SERIES
                      ? painter->theme->axis
                      : tm_series_color(painter->theme, track->kind->series),
                  1);
  tm_paint_text(painter, box.x + READING_PADDING, box.y + box.height / 2, text,
                (TmTextStyle){.bold = TRUE});
}
