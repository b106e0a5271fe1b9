/* Heap and RSS. Each is known only at a collection, so it is drawn as a step until the next. */
#include "chart/timeline/panels.h"

#include "analysis/gc-wording.h"
#include "chart/batch.h"

#include <glib/gi18n.h>

/* One column's range of values, and the value that then holds until `right`. */
typedef struct {
  double left, right;
  double low, high; /* low > high where there is none */
  double last;      /* NAN leaves a gap */
} Step;

/* A process's last figure holds until the process ends. */
static double end_of_line(const TmTimelineFrame *frame)
{
  const TmSession *session = frame->timeline->session;
  const TmTrack *track = frame->heap_lane->track;
  double x = tm_row_x(frame->xs, track->rows[track->length - 1]);
  if (frame->view.by_number)
    x += 0.5;
  else if (frame->heap_lane->process < session->processes->len)
    x = fmax(x, tm_session_process(session, frame->heap_lane->process)->end);
  return MIN(round(tm_axis_to_pixel(&frame->x, x)), frame->x.max_px);
}

static GArray *find_steps(const TmTimelineFrame *frame, const GArray *columns, TmSeries series)
{
  const TmTrack *track = frame->heap_lane->track;
  const double *values = frame->timeline->plotted.values[series];
  GArray *steps = g_array_sized_new(FALSE, FALSE, sizeof(Step), columns->len + 1);
  if (!values || track->length == 0)
    return steps;

  guint32 next = tm_track_find(track, frame->xs, 0, frame->x.min);
  if (next > 0 && (next < track->length || end_of_line(frame) > frame->x.min_px)) {
    double before = values[track->rows[next - 1]];
    Step step = {frame->x.min_px, 0, before, before, before};
    g_array_append_val(steps, step);
  }
  for (guint i = 0; i < columns->len; i++) {
    const TmPixelColumn *column = &g_array_index(columns, TmPixelColumn, i);
    next = column->end;
    Step step = {MAX(column->x, frame->x.min_px), 0,
                 column->extremes.low[series - TM_FIRST_TRACKED],
                 column->extremes.high[series - TM_FIRST_TRACKED], values[track->rows[next - 1]]};
    g_array_append_val(steps, step);
  }

  double right = next < track->length ? frame->x.max_px : end_of_line(frame);
  for (guint i = steps->len; i-- > 0;) {
    Step *step = &g_array_index(steps, Step, i);
    step->right = MAX(right, step->left + 1);
    right = step->left;
  }
  return steps;
}

static double highest(const GArray *steps)
{
  double high = NAN;
  for (guint i = 0; i < steps->len; i++)
    high = fmax(high, g_array_index(steps, Step, i).high);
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
    const Step *step = &g_array_index(steps, Step, i);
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
    const Step *step = &g_array_index(steps, Step, i);
    if (step->low <= step->high) {
      double top = to_y(axis, fmax(step->high, previous));
      double bottom = to_y(axis, fmin(step->low, previous));
      tm_batch_add(&batch, step->left, top, 1, bottom - top + thickness);
    }
    if (!isnan(step->last) && step->right - step->left > 1)
      tm_batch_add(&batch, step->left + 1, to_y(axis, step->last), step->right - step->left - 1,
                   thickness);
    previous = step->last;
  }
  tm_batch_end(&batch);
}

/* `ceiling` is a second series, drawn as a thin line; TM_N_SERIES for none. */
static void paint_panel(const TmTimelineFrame *frame, TmPainter *painter, const GArray *columns,
                        TmRect plot, TmUnit unit, TmSeries filled, TmSeries ceiling)
{
  const TmTheme *theme = painter->theme;
  g_autoptr(GArray) area = find_steps(frame, columns, filled);
  g_autoptr(GArray) line = ceiling == TM_N_SERIES ? g_array_new(FALSE, FALSE, sizeof(Step))
                                                  : find_steps(frame, columns, ceiling);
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

void tm_paint_memory_panels(const TmTimelineFrame *frame, TmPainter *painter)
{
  const TmTimeline *timeline = frame->timeline;
  if (frame->heap.height == 0 && frame->rss.height == 0)
    return;
  gboolean alone = timeline->lanes->len == 1;
  g_autoptr(GArray) columns =
      alone ? g_array_ref(frame->columns)
            : tm_track_columns(frame->heap_lane->track, frame->xs, &frame->x, TM_COLUMNS_FULL);
  g_autofree char *name = tm_process_name(timeline->session, frame->heap_lane->process);
  g_autofree char *whose = alone ? NULL : g_strdup_printf(_("Of %s alone"), name);

  if (frame->heap.height > 0) {
    TmUnit unit = timeline->map.heap_unit;
    tm_paint_panel_title(frame, painter, frame->heap,
                         unit == TM_UNIT_BYTES ? _("Heap size") : _("Heap size in slots"), whose);
    paint_panel(frame, painter, columns, frame->heap, unit, TM_SERIES_HEAP_USED,
                TM_SERIES_HEAP_TOTAL);
  }
  if (frame->rss.height > 0) {
    tm_paint_panel_title(frame, painter, frame->rss, _("Process memory (RSS)"), whose);
    paint_panel(frame, painter, columns, frame->rss, TM_UNIT_BYTES, TM_SERIES_RSS, TM_N_SERIES);
  }
}
