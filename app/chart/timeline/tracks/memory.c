/* Heap and RSS. A figure is drawn as a step until the next: from GC to GC, or, for resident memory
 * in a recording, from reading to reading. */
#include "analysis/gc-wording.h"
#include "chart/batch.h"
#include "chart/timeline/tracks/gc-hit.h"
#include "chart/timeline/tracks/resident.h"

#include <glib/gi18n.h>

#define LEAST_LINES 2

/* A process's last figure holds until the process ends. */
static double end_of_line(const TmTimelineFrame *frame, const TmLane *lane)
{
  const TmSession *session = frame->timeline->session;
  const TmGcIndex *index = lane->index;
  double x = tm_row_x(frame->bars.xs, tm_gc_index_row(index, index->length - 1));
  if (frame->view.by_number)
    x += 0.5;
  else if (lane->process < session->processes->len)
    x = fmax(x, tm_session_process(session, lane->process)->end);
  return MIN(round(tm_axis_to_pixel(&frame->x, x)), frame->x.max_px);
}

/* The pixel at which a hidden GC outdates that row's figures; infinite if its successor is shown.
 */
static double next_hidden_gc(const TmTimelineFrame *frame, guint32 row)
{
  const TmGcTable *gcs = &frame->timeline->session->gcs;
  guint32 next = row + 1;
  while (next < gcs->length && gcs->rows[next].process != gcs->rows[row].process)
    next++;
  if (next == gcs->length || gcs->rows[next].collected)
    return INFINITY;
  return round(tm_axis_to_pixel(&frame->x, tm_row_x(frame->bars.xs, next)));
}

static GArray *find_steps(const TmTimelineFrame *frame, const TmLane *lane, const GArray *columns,
                          TmSeries series)
{
  const TmGcIndex *index = lane->index;
  const double *values = frame->timeline->plotted.values[series];
  GArray *steps = g_array_sized_new(FALSE, FALSE, sizeof(TmSizeStep), columns->len + 1);
  if (!values || index->length == 0)
    return steps;

  guint32 next = tm_gc_index_find(index, frame->bars.xs, 0, frame->x.min);
  if (next > 0 && (next < index->length || end_of_line(frame, lane) > frame->x.min_px)) {
    double before = values[tm_gc_index_row(index, next - 1)];
    TmSizeStep step = {frame->x.min_px, 0,      before,
                       before,          before, tm_gc_index_row(index, next - 1)};
    g_array_append_val(steps, step);
  }
  for (guint i = 0; i < columns->len; i++) {
    const TmPixelColumn *column = &g_array_index(columns, TmPixelColumn, i);
    next = column->end;
    TmSizeStep step = {MAX(column->x, frame->x.min_px),           0,
                       column->extremes.low[series - TM_N_TIMES], column->extremes.high[series],
                       values[tm_gc_index_row(index, next - 1)],  tm_gc_index_row(index, next - 1)};
    g_array_append_val(steps, step);
  }

  double right = next < index->length ? frame->x.max_px : end_of_line(frame, lane);
  for (guint i = steps->len; i-- > 0;) {
    TmSizeStep *step = &g_array_index(steps, TmSizeStep, i);
    if (frame->timeline->n_hidden > 0 && right > step->left + 1)
      right = MIN(right, next_hidden_gc(frame, step->row));
    step->right = MAX(right, step->left + 1);
    if (right < step->left) /* out of date before the view begins */
      *step = (TmSizeStep){step->left, step->left, INFINITY, -INFINITY, NAN};
    right = step->left;
  }
  return steps;
}

static double highest(const GArray *steps)
{
  double high = NAN;
  for (guint i = 0; i < steps->len; i++)
    high = fmax(high, g_array_index(steps, TmSizeStep, i).high);
  return high;
}

static double to_y(const TmAxis *axis, double value)
{
  return round(tm_axis_to_pixel(axis, CLAMP(value, axis->min, axis->max)));
}

static void paint_area(TmPainter *painter, const TmAxis *axis, const GArray *steps, TmColor color)
{
  TmBatch batch;
  tm_batch_begin(&batch, painter, tm_theme_tint(painter->theme, color, 0.2));
  for (guint i = 0; i < steps->len; i++) {
    const TmSizeStep *step = &g_array_index(steps, TmSizeStep, i);
    double value =
        step->right - step->left <= 1 && step->low <= step->high ? step->low : step->last;
    if (isnan(value))
      continue;
    double y = to_y(axis, value);
    tm_batch_add(&batch, step->left, y, step->right - step->left, axis->min_px - y);
  }
  tm_batch_end(&batch);
}

static void paint_line(TmPainter *painter, const TmAxis *axis, const GArray *steps, TmColor color,
                       double thickness)
{
  double previous = NAN;
  TmBatch batch;
  tm_batch_begin(&batch, painter, color);
  for (guint i = 0; i < steps->len; i++) {
    const TmSizeStep *step = &g_array_index(steps, TmSizeStep, i);
    if (step->low <= step->high) {
      double top = to_y(axis, fmax(step->high, previous));
      double bottom = to_y(axis, fmin(step->low, previous));
      tm_batch_add(&batch, step->left, top, 1, bottom - top + thickness);
    }
    if (!isnan(step->last) && step->right - step->left > 1)
      tm_batch_add(&batch, step->left + 1, to_y(axis, step->last), step->right - step->left - 1,
                   thickness);
    gboolean is_joined = i + 1 < steps->len && step[1].left <= step->right;
    previous = is_joined ? step->last : NAN;
  }
  tm_batch_end(&batch);
}

/* One line through several heaps would mean nothing, so a track shows a single process. */
static const TmLane *choose_lane(const TmTimeline *timeline, const TmTimelineView *view)
{
  guint32 chosen = tm_focus_id(view->focus, TM_FOCUS_GC);
  const TmGcTable *gcs = &timeline->session->gcs;
  const TmLane *busiest = tm_timeline_lane(timeline, 0);
  for (guint i = 0; i < timeline->lanes->len; i++) {
    const TmLane *lane = tm_timeline_lane(timeline, i);
    if (chosen < gcs->length && gcs->rows[chosen].process == lane->process)
      return lane;
    if (lane->index->length > busiest->index->length)
      busiest = lane;
  }
  return busiest;
}

/* NULL where the series is known only at GCs. */
static const GArray *find_readings(const TmTimeline *timeline, const TmLane *lane, TmSeries series)
{
  return series == TM_SERIES_RSS ? tm_resident_readings(timeline->session, lane->process) : NULL;
}

/* RSS goes on rising between its figures, so the line can stay well below its peak. */
static char *describe_peak(const TmTimeline *timeline, const TmLane *lane)
{
  const TmSession *session = timeline->session;
  double peak = lane->process < session->processes->len
                    ? tm_session_process(session, lane->process)->peak_rss
                    : NAN;
  g_autofree char *size = tm_format_value(peak, TM_UNIT_BYTES);
  return isnan(peak) ? NULL : g_strdup_printf(_("Peak of the whole run: %s"), size);
}

/* `ceiling` is a second series, drawn as a thin line; TM_N_SERIES for none. */
static void paint_track(const TmTrack *track, const TmTimelineFrame *frame, TmPainter *painter,
                        const char *title, TmUnit unit, TmSeries filled, TmSeries ceiling)
{
  const TmTheme *theme = painter->theme;
  const TmLane *lane = choose_lane(frame->timeline, &frame->view);
  gboolean split = tm_timeline_is_split(frame->timeline);
  g_autofree char *name = tm_process_name(frame->timeline->session, lane->process);
  g_autofree char *whose = split ? g_strdup_printf(_("Of %s alone"), name) : NULL;
  g_autofree char *peak = filled == TM_SERIES_RSS ? describe_peak(frame->timeline, lane) : NULL;
  g_autofree char *both = whose && peak ? g_strjoin(" · ", whose, peak, NULL) : NULL;
  tm_paint_track_title(track, frame, painter, title, both ? both : whose ? whose : peak);

  TmRect plot = track->plot;
  g_autoptr(GArray) columns =
      split ? tm_gc_index_columns(lane->index, frame->bars.xs, &frame->x, TM_COLUMNS_FULL)
            : g_array_ref(frame->bars.columns);
  const GArray *readings = find_readings(frame->timeline, lane, filled);
  g_autoptr(GArray) area =
      readings ? tm_resident_steps(frame, readings) : find_steps(frame, lane, columns, filled);
  g_autoptr(GArray) line = ceiling == TM_N_SERIES ? g_array_new(FALSE, FALSE, sizeof(TmSizeStep))
                                                  : find_steps(frame, lane, columns, ceiling);
  double high = fmax(highest(area), highest(line));
  if (!(high >= 0)) {
    tm_paint_rect(painter, (TmRect){plot.x, plot.y + plot.height, plot.width, 1}, theme->axis);
    return;
  }
  TmRect scaled = {plot.x, plot.y + 4, plot.width, MAX(plot.height - 4, 1)};
  TmAxis axis = tm_axis_vertical(scaled, NAN, high, unit, FALSE);
  paint_area(painter, &axis, area, tm_series_color(theme, filled));
  tm_paint_y_axis(painter, &axis, scaled);
  paint_line(painter, &axis, area, tm_series_color(theme, filled), 2);
  if (line->len > 0)
    paint_line(painter, &axis, line, tm_series_color(theme, ceiling), 1);
}

static gboolean offers_heap(const TmTrackKind *kind, const TmTimeline *timeline)
{
  return tm_timeline_shows(timeline, TM_SERIES_HEAP_USED) ||
         tm_timeline_shows(timeline, TM_SERIES_HEAP_TOTAL);
}

static gboolean offers_rss(const TmTrackKind *kind, const TmTimeline *timeline)
{
  return tm_timeline_shows(timeline, TM_SERIES_RSS);
}

static TmTrackSize measure(const TmTimelineFrame *frame, TmPainter *painter)
{
  gboolean both = offers_heap(NULL, frame->timeline) && offers_rss(NULL, frame->timeline);
  double share = frame->timeline->map.in_lanes ? (both ? 0.14 : 0.2) : (both ? 0.22 : 0.29);
  return (TmTrackSize){LEAST_LINES * painter->line_height, share, tm_y_axis_width(painter)};
}

static void paint_heap(const TmTrack *track, const TmTimelineFrame *frame, TmPainter *painter)
{
  TmUnit unit = frame->timeline->map.heap_unit;
  paint_track(track, frame, painter,
              unit == TM_UNIT_BYTES ? _("Heap size") : _("Heap size in slots"), unit,
              TM_SERIES_HEAP_USED, TM_SERIES_HEAP_TOTAL);
}

static void paint_rss(const TmTrack *track, const TmTimelineFrame *frame, TmPainter *painter)
{
  const TmLane *lane = choose_lane(frame->timeline, &frame->view);
  const char *title = find_readings(frame->timeline, lane, TM_SERIES_RSS)
                          ? _("Process memory (RSS) without mapped files")
                          : _("Process memory (RSS) at each GC");
  paint_track(track, frame, painter, title, TM_UNIT_BYTES, TM_SERIES_RSS, TM_N_SERIES);
}

static void find_hit(const TmTrack *track, const TmTimelineFrame *frame, double x, double y,
                     TmHit *hit)
{
  if (x < track->plot.x)
    return;
  const TmLane *lane = choose_lane(frame->timeline, &frame->view);
  if (tm_timeline_is_split(frame->timeline))
    tm_hit_gc_in_lane(hit, &frame->bars, lane, x);
  else
    tm_hit_gc_bar(hit, &frame->bars, TM_N_SERIES, x);
  if (find_readings(frame->timeline, lane, track->kind->series))
    tm_resident_fill_card(hit->card, frame->timeline->session, lane->process,
                          tm_timeline_frame_time(frame, x));
}

static TmSizeStep find_range(const TmTimeline *timeline, const TmTimelineView *view,
                             const TmLane *lane, TmSeries series)
{
  const GArray *readings = find_readings(timeline, lane, series);
  if (readings)
    return tm_resident_range(
        readings, (TmInterval){tm_timeline_time_at(timeline, view->by_number, view->range.start),
                               tm_timeline_time_at(timeline, view->by_number, view->range.end)});
  if (!timeline->plotted.values[series])
    return (TmSizeStep){.high = NAN};
  TmExtremes extremes = tm_gc_index_extremes_between(
      lane->index, tm_timeline_xs(timeline, view->by_number), view->range, NULL);
  return (TmSizeStep){.low = extremes.low[series - TM_N_TIMES], .high = extremes.high[series]};
}

static char *describe(const TmTrack *track, const TmTimeline *timeline, const TmTimelineView *view)
{
  TmSeries series = track->kind->series;
  if (!tm_timeline_shows(timeline, series))
    series = TM_SERIES_HEAP_TOTAL;
  const TmLane *lane = choose_lane(timeline, view);
  TmSizeStep range = find_range(timeline, view, lane, series);
  if (!(range.high >= 0))
    return NULL;
  TmUnit unit = series == TM_SERIES_RSS ? TM_UNIT_BYTES : timeline->map.heap_unit;
  g_autofree char *low = tm_format_value(range.low, unit);
  g_autofree char *high = tm_format_value(range.high, unit);
  const char *label = tm_series_label(&timeline->map, series);
  g_autofree char *process = tm_process_name(timeline->session, lane->process);
  g_autofree char *name =
      tm_timeline_is_split(timeline) ? g_strdup_printf("%s (%s)", label, process) : g_strdup(label);
  return g_strdup_printf(unit == TM_UNIT_COUNT ? _("%s: between %s and %s slots.")
                                               : _("%s: between %s and %s."),
                         name, low, high);
}

const TmTrackKind TM_HEAP_TRACK = {offers_heap,
                                   measure,
                                   paint_heap,
                                   find_hit,
                                   .describe = describe,
                                   .is_shaded = TRUE,
                                   .series = TM_SERIES_HEAP_USED};
const TmTrackKind TM_RSS_TRACK = {offers_rss,
                                  measure,
                                  paint_rss,
                                  find_hit,
                                  .describe = describe,
                                  .is_shaded = TRUE,
                                  .series = TM_SERIES_RSS};
