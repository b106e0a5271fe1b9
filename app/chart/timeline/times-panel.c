/* A bar for each collection, or for the tallest of those that share a pixel. */
#include "chart/timeline/panels.h"

#include "analysis/gc-wording.h"
#include "chart/batch.h"

#include <glib/gi18n.h>

#define MIN_TALLEST_WIDTH 3
#define MIN_WIDTH_FOR_MARKERS 5
#define MAJOR_SPACING 9
#define MAJOR_LIFT 10

typedef struct {
  double x, width;
  double phases[TM_N_PHASES]; /* this and the next are NAN where hidden or unavailable */
  double whole;
} Bar;

static double baseline(const TmTimelineFrame *frame)
{
  return frame->times.y + frame->times.height;
}

static double to_y(const TmTimelineFrame *frame, double seconds)
{
  return round(tm_axis_to_pixel(&frame->y, seconds));
}

static Bar bar_of(const TmPlotted *plotted, guint32 row, double x, double width)
{
  Bar bar = {x, width, .whole = plotted->bar ? plotted->bar[row] : NAN};
  for (int phase = 0; phase < TM_N_PHASES; phase++)
    bar.phases[phase] = plotted->values[phase] ? plotted->values[phase][row] : NAN;
  return bar;
}

/* Paints one colour at a time. Phases stack from the baseline, and the rest of the whole cost
 * lies above them. Whatever has a value gets at least a pixel. */
static void paint_bars(const TmTimelineFrame *frame, TmPainter *painter, const Bar *bars,
                       guint n_bars)
{
  g_autofree double *stacked = g_new0(double, n_bars);
  g_autofree double *heights = g_new0(double, n_bars);
  double base = baseline(frame);
  for (int layer = 0; layer <= TM_N_PHASES; layer++) {
    TmSeries series = layer < TM_N_PHASES ? (TmSeries)layer : frame->timeline->map.bar;
    if (!tm_timeline_shows(frame->timeline, series))
      continue;
    TmBatch batch;
    tm_batch_begin(&batch, painter, tm_series_color(painter->theme, series));
    for (guint i = 0; i < n_bars; i++) {
      double top = layer < TM_N_PHASES ? stacked[i] + bars[i].phases[layer] : bars[i].whole;
      if (!(top > stacked[i] || (top == 0 && layer == TM_N_PHASES)))
        continue;
      double height = MAX(base - to_y(frame, top), 1);
      if (height > heights[i])
        tm_batch_add(&batch, bars[i].x, base - height, bars[i].width, height - heights[i]);
      heights[i] = MAX(heights[i], height);
      stacked[i] = top;
    }
    tm_batch_end(&batch);
  }
}

static void paint_collections(const TmTimelineFrame *frame, TmPainter *painter)
{
  g_autofree Bar *bars = g_new(Bar, frame->columns->len);
  guint n_bars = 0;
  const Bar *tallest = NULL;
  for (guint i = 0; i < frame->columns->len; i++) {
    const TmPixelColumn *column = &g_array_index(frame->columns, TmPixelColumn, i);
    guint32 row = column->extremes.tallest;
    if (row == TM_NONE || tm_timeline_frame_is_opened(frame, row))
      continue;
    if (row == frame->extremes.tallest)
      tallest = &bars[n_bars];
    bars[n_bars++] = bar_of(&frame->timeline->plotted, row, column->x, column->width);
  }
  paint_bars(frame, painter, bars, n_bars);

  /* The longest pause must catch the eye, however crowded its neighbours make it. */
  if (tallest && tallest->width < MIN_TALLEST_WIDTH) {
    Bar wider = *tallest;
    wider.x--;
    wider.width = MIN_TALLEST_WIDTH;
    paint_bars(frame, painter, &wider, 1);
  }
}

static Bar bar_of_stall(const TmTimelineFrame *frame, const TmStall *stall)
{
  const TmPlotted *plotted = &frame->timeline->plotted;
  double left = floor(tm_axis_to_pixel(&frame->x, stall->start));
  double right = round(tm_axis_to_pixel(&frame->x, stall->start + stall->duration));
  return (Bar){left,
               MAX(right - left - 1, 2),
               {plotted->values[TM_SERIES_MARK] ? stall->mark : NAN,
                plotted->values[TM_SERIES_SWEEP] ? stall->sweep : NAN, NAN},
               plotted->bar ? stall->duration : NAN};
}

static void paint_stalls(const TmTimelineFrame *frame, TmPainter *painter, const TmGc *gc)
{
  const TmStall *stalls =
      &g_array_index(frame->timeline->session->stalls, TmStall, gc->first_stall);
  g_autoptr(GArray) bars = g_array_new(FALSE, FALSE, sizeof(Bar));
  float longest = 0;
  for (guint32 i = 0; i < gc->n_stalls && stalls[i].start <= frame->x.max; i++) {
    if (stalls[i].start + stalls[i].duration < frame->x.min)
      continue;
    Bar bar = bar_of_stall(frame, &stalls[i]);
    if (bars->len > 0 && g_array_index(bars, Bar, bars->len - 1).x == bar.x) {
      if (stalls[i].duration <= longest)
        continue;
      g_array_set_size(bars, bars->len - 1);
    }
    longest = stalls[i].duration;
    g_array_append_val(bars, bar);
  }
  paint_bars(frame, painter, (const Bar *)bars->data, bars->len);
}

static void label_opened(const TmTimelineFrame *frame, TmPainter *painter, guint32 row, TmRect box)
{
  const TmSession *session = frame->timeline->session;
  const TmGc *gc = &session->gcs.rows[row];
  double x = box.x + 6;
  double y = box.y + 2 + painter->line_height / 2;
  if (gc->major == TM_YES && tm_timeline_shows(frame->timeline, TM_SERIES_MAJOR)) {
    tm_paint_marker(painter, TM_SERIES_MAJOR, x + 4, y);
    x += 13;
  }
  g_autofree char *name = tm_collection_name(session, row);
  g_autofree char *pause =
      tm_format_value(tm_gc_table_get(&session->gcs, row, TM_GC_PAUSE), TM_UNIT_DURATION);
  /* Translators: "GC 12: 3 ms in 5 stalls" */
  g_autofree char *whole =
      g_strdup_printf(ngettext("%s: %s in %'u stall", "%s: %s in %'u stalls", gc->n_stalls), name,
                      pause, gc->n_stalls);
  double room = box.x + box.width - x - 4;
  const char *label = tm_text_width(painter, whole, FALSE) <= room ? whole : name;
  if (tm_text_width(painter, label, FALSE) <= room)
    tm_paint_text(painter, x, y, label, (TmTextStyle){0});
}

static TmRect box_of(const TmTimelineFrame *frame, guint32 row)
{
  TmInterval place = tm_timeline_frame_place(frame, row);
  double left = MAX(place.start, frame->x.min_px);
  double right = MIN(place.end, frame->x.max_px);
  return (TmRect){left, frame->times.y, right - left, frame->times.height};
}

/* Those of different processes can overlap, and their labels then would too. */
static gboolean has_room_for_label(const TmTimelineFrame *frame, guint index)
{
  TmRect box = box_of(frame, g_array_index(frame->opened, guint32, index));
  for (guint i = 0; i < index; i++) {
    TmRect other = box_of(frame, g_array_index(frame->opened, guint32, i));
    if (other.x + 2 < box.x + box.width && box.x + 2 < other.x + other.width)
      return FALSE;
  }
  return TRUE;
}

/* A pale box as wide as the collection's span, around its stalls. */
static void paint_opened(const TmTimelineFrame *frame, TmPainter *painter, guint index)
{
  TmColor grey = painter->theme->hues[TM_HUE_GREY];
  guint32 row = g_array_index(frame->opened, guint32, index);
  TmRect box = box_of(frame, row);
  tm_paint_rect(painter, box, tm_color_with_alpha(grey, 0.12));
  tm_paint_rect(painter, (TmRect){box.x, box.y, 1, box.height}, tm_color_with_alpha(grey, 0.6));
  paint_stalls(frame, painter, &frame->timeline->session->gcs.rows[row]);
  if (has_room_for_label(frame, index))
    label_opened(frame, painter, row, box);
}

/* NAN where the column has no marker of the series. */
static double marker_y(const TmTimelineFrame *frame, const TmPixelColumn *column, TmSeries series)
{
  double value = column->extremes.high[series - TM_FIRST_TRACKED];
  if (!(value >= 0) || tm_timeline_frame_is_opened(frame, column->extremes.tallest))
    return NAN;
  return to_y(frame, value);
}

static void paint_dashes(const TmTimelineFrame *frame, TmPainter *painter, TmSeries series)
{
  TmBatch batch;
  tm_batch_begin(&batch, painter, tm_series_color(painter->theme, series));
  for (guint i = 0; i < frame->columns->len; i++) {
    const TmPixelColumn *column = &g_array_index(frame->columns, TmPixelColumn, i);
    double y = marker_y(frame, column, series);
    if (!isnan(y))
      tm_batch_add(&batch, column->x, y - 1, column->width, 1);
  }
  tm_batch_end(&batch);
}

/* Crowded markers would hide the bars, so there they shrink to dashes. */
static void paint_markers(const TmTimelineFrame *frame, TmPainter *painter, TmSeries series)
{
  if (frame->bar_width < MIN_WIDTH_FOR_MARKERS) {
    paint_dashes(frame, painter, series);
    return;
  }
  for (guint i = 0; i < frame->columns->len; i++) {
    const TmPixelColumn *column = &g_array_index(frame->columns, TmPixelColumn, i);
    double y = marker_y(frame, column, series);
    if (!isnan(y))
      tm_paint_marker(painter, series, column->x + column->width / 2, y);
  }
}

static void paint_major(const TmTimelineFrame *frame, TmPainter *painter,
                        const TmPixelColumn *column)
{
  if (!tm_timeline_frame_is_opened(frame, column->extremes.tallest_major))
    tm_paint_marker(painter, TM_SERIES_MAJOR, column->x + column->width / 2,
                    to_y(frame, column->extremes.major_height) - MAJOR_LIFT);
}

/* Of majors whose markers would overlap, the tallest gets one. */
static void paint_majors(const TmTimelineFrame *frame, TmPainter *painter)
{
  const TmPixelColumn *pending = NULL;
  double group_start = 0;
  for (guint i = 0; i < frame->columns->len; i++) {
    const TmPixelColumn *column = &g_array_index(frame->columns, TmPixelColumn, i);
    if (column->extremes.tallest_major == TM_NONE)
      continue;
    if (pending && column->x - group_start >= MAJOR_SPACING)
      paint_major(frame, painter, g_steal_pointer(&pending));
    if (!pending)
      group_start = column->x;
    if (!pending || column->extremes.major_height > pending->extremes.major_height)
      pending = column;
  }
  if (pending)
    paint_major(frame, painter, pending);
}

static char *describe_tallest(const TmTimelineFrame *frame)
{
  const TmTimeline *timeline = frame->timeline;
  guint32 row = frame->extremes.tallest;
  if (row == TM_NONE || frame->opened->len > 0 || !timeline->plotted.bar ||
      isnan(timeline->plotted.bar[row]))
    return NULL;
  g_autofree char *length = tm_format_value(timeline->plotted.bar[row], TM_UNIT_DURATION);
  g_autofree char *name = tm_collection_name(timeline->session, row);
  /* Translators: a duration, then a name such as "GC 12". */
  return g_strdup_printf(_("Longest in view: %s (%s)"), length, name);
}

static void paint_emptiness(const TmTimelineFrame *frame, TmPainter *painter)
{
  TmRect plot = frame->times;
  const char *text = frame->timeline->track.length > 0 ? _("No collection starts in this range")
                     : frame->timeline->n_hidden > 0   ? _("No collection started while ON")
                                                       : _("No collection ran");
  tm_paint_rect(painter, (TmRect){plot.x, baseline(frame), plot.width, 1}, painter->theme->axis);
  tm_paint_text(painter, plot.x + plot.width / 2, plot.y + plot.height / 2, text,
                (TmTextStyle){TM_ALIGN_CENTER, &painter->theme->dim_text, .max_width = plot.width});
}

/* Bars that each stand for many would otherwise pass for typical ones. */
static const char *choose_title(const TmTimelineFrame *frame)
{
  const TmPixelColumn *columns = (const TmPixelColumn *)frame->columns->data;
  guint n_columns = frame->columns->len;
  gboolean crowded =
      n_columns > 0 && columns[n_columns - 1].end - columns[0].first > 1.5 * n_columns;
  if (frame->opened->len > 0)
    return _("Time per stall");
  if (frame->timeline->map.bar == TM_SERIES_CPU)
    return crowded ? _("CPU time of each pixel’s longest collection")
                   : _("CPU time per collection");
  return crowded ? _("Time of each pixel’s longest collection") : _("Time per collection");
}

void tm_paint_times_panel(const TmTimelineFrame *frame, TmPainter *painter)
{
  const TmTimeline *timeline = frame->timeline;
  g_autofree char *remark = describe_tallest(frame);
  tm_paint_panel_title(frame, painter, frame->times, choose_title(frame), remark);
  if (frame->columns->len == 0 && frame->opened->len == 0) {
    paint_emptiness(frame, painter);
    return;
  }
  tm_paint_y_axis(painter, &frame->y, frame->times);

  tm_paint_clip(painter, frame->times);
  for (guint i = 0; i < frame->opened->len; i++)
    paint_opened(frame, painter, i);
  cairo_restore(painter->cr);
  paint_collections(frame, painter);
  paint_markers(frame, painter, TM_SERIES_CPU);
  paint_markers(frame, painter, TM_SERIES_WALL);
  if (tm_timeline_shows(timeline, TM_SERIES_MAJOR))
    paint_majors(frame, painter);
}
