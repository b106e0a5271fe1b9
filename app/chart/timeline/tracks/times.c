/* A bar for each collection, or for the tallest of those that share a pixel. */
#include "analysis/gc-wording.h"
#include "chart/batch.h"
#include "chart/timeline/tracks/gc-hit.h"

#include <glib/gi18n.h>

#define MIN_TALLEST_WIDTH 3
#define MIN_WIDTH_FOR_MARKERS 5
#define MAJOR_SPACING 9
#define MAJOR_LIFT 10
#define LEAST_LINES 4

typedef struct {
  double x, width;
  double phases[TM_N_PHASES]; /* this and the next are NAN where hidden or unavailable */
  double whole;
} Bar;

typedef struct {
  const TmTimeline *timeline;
  const TmGcBars *bars;
  TmRect rect;
  TmAxis y;
} Plot;

static double baseline(const Plot *plot)
{
  return plot->rect.y + plot->rect.height;
}

static double to_y(const Plot *plot, double seconds)
{
  return round(tm_axis_to_pixel(&plot->y, seconds));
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
static void paint_bars(const Plot *plot, TmPainter *painter, const Bar *bars, guint n_bars)
{
  g_autofree double *stacked = g_new0(double, n_bars);
  g_autofree double *heights = g_new0(double, n_bars);
  double base = baseline(plot);
  for (int layer = 0; layer <= TM_N_PHASES; layer++) {
    TmSeries series = layer < TM_N_PHASES ? (TmSeries)layer : plot->timeline->map.bar;
    if (!tm_timeline_shows(plot->timeline, series))
      continue;
    TmBatch batch;
    tm_batch_begin(&batch, painter, tm_series_color(painter->theme, series));
    for (guint i = 0; i < n_bars; i++) {
      double top = layer < TM_N_PHASES ? stacked[i] + bars[i].phases[layer] : bars[i].whole;
      if (!(top > stacked[i] || (top == 0 && layer == TM_N_PHASES)))
        continue;
      double height = MAX(base - to_y(plot, top), 1);
      if (height > heights[i])
        tm_batch_add(&batch, bars[i].x, base - height, bars[i].width, height - heights[i]);
      heights[i] = MAX(heights[i], height);
      stacked[i] = top;
    }
    tm_batch_end(&batch);
  }
}

static void paint_collections(const Plot *plot, TmPainter *painter)
{
  g_autofree Bar *bars = g_new(Bar, plot->bars->columns->len);
  guint n_bars = 0;
  const Bar *tallest = NULL;
  for (guint i = 0; i < plot->bars->columns->len; i++) {
    const TmPixelColumn *column = &g_array_index(plot->bars->columns, TmPixelColumn, i);
    guint32 row = column->extremes.tallest;
    if (row == TM_NONE || tm_gc_bars_is_opened(plot->bars, row))
      continue;
    if (row == plot->bars->extremes.tallest)
      tallest = &bars[n_bars];
    bars[n_bars++] = bar_of(&plot->timeline->plotted, row, column->x, column->width);
  }
  paint_bars(plot, painter, bars, n_bars);

  /* The longest pause must catch the eye, however crowded its neighbours make it. */
  if (tallest && tallest->width < MIN_TALLEST_WIDTH) {
    Bar wider = *tallest;
    wider.x--;
    wider.width = MIN_TALLEST_WIDTH;
    paint_bars(plot, painter, &wider, 1);
  }
}

static Bar bar_of_stall(const Plot *plot, const TmStall *stall)
{
  const TmPlotted *plotted = &plot->timeline->plotted;
  double left = floor(tm_axis_to_pixel(&plot->bars->x, stall->start));
  double right = round(tm_axis_to_pixel(&plot->bars->x, stall->start + stall->duration));
  return (Bar){left,
               MAX(right - left - 1, 2),
               {plotted->values[TM_SERIES_MARK] ? stall->mark : NAN,
                plotted->values[TM_SERIES_SWEEP] ? stall->sweep : NAN, NAN},
               plotted->bar ? stall->duration : NAN};
}

static void paint_stalls(const Plot *plot, TmPainter *painter, const TmGc *gc)
{
  const TmStall *stalls = &g_array_index(plot->timeline->session->stalls, TmStall, gc->first_stall);
  g_autoptr(GArray) bars = g_array_new(FALSE, FALSE, sizeof(Bar));
  float longest = 0;
  for (guint32 i = 0; i < gc->n_stalls && stalls[i].start <= plot->bars->x.max; i++) {
    if (stalls[i].start + stalls[i].duration < plot->bars->x.min)
      continue;
    Bar bar = bar_of_stall(plot, &stalls[i]);
    if (bars->len > 0 && g_array_index(bars, Bar, bars->len - 1).x == bar.x) {
      if (stalls[i].duration <= longest)
        continue;
      g_array_set_size(bars, bars->len - 1);
    }
    longest = stalls[i].duration;
    g_array_append_val(bars, bar);
  }
  paint_bars(plot, painter, (const Bar *)bars->data, bars->len);
}

static void label_opened(const Plot *plot, TmPainter *painter, guint32 row, TmRect box)
{
  const TmSession *session = plot->timeline->session;
  const TmGc *gc = &session->gcs.rows[row];
  double x = box.x + 6;
  double y = box.y + 2 + painter->line_height / 2;
  if (gc->major == TM_YES && tm_timeline_shows(plot->timeline, TM_SERIES_MAJOR)) {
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

static TmRect box_of(const Plot *plot, guint32 row)
{
  TmInterval place = tm_gc_bars_place(plot->bars, row);
  double left = MAX(place.start, plot->bars->x.min_px);
  double right = MIN(place.end, plot->bars->x.max_px);
  return (TmRect){left, plot->rect.y, right - left, plot->rect.height};
}

/* Those of different processes can overlap, and their labels then would too. */
static gboolean has_room_for_label(const Plot *plot, guint index)
{
  TmRect box = box_of(plot, g_array_index(plot->bars->opened, guint32, index));
  for (guint i = 0; i < index; i++) {
    TmRect other = box_of(plot, g_array_index(plot->bars->opened, guint32, i));
    if (other.x + 2 < box.x + box.width && box.x + 2 < other.x + other.width)
      return FALSE;
  }
  return TRUE;
}

/* A pale box as wide as the collection's span, around its stalls. */
static void paint_opened(const Plot *plot, TmPainter *painter, guint index)
{
  TmColor grey = painter->theme->hues[TM_HUE_GREY];
  guint32 row = g_array_index(plot->bars->opened, guint32, index);
  TmRect box = box_of(plot, row);
  tm_paint_rect(painter, box, tm_color_with_alpha(grey, 0.12));
  tm_paint_rect(painter, (TmRect){box.x, box.y, 1, box.height}, tm_color_with_alpha(grey, 0.6));
  paint_stalls(plot, painter, &plot->timeline->session->gcs.rows[row]);
  if (has_room_for_label(plot, index))
    label_opened(plot, painter, row, box);
}

/* NAN where the column has no marker of the series. */
static double marker_y(const Plot *plot, const TmPixelColumn *column, TmSeries series)
{
  double value = column->extremes.high[series - TM_FIRST_TRACKED];
  if (!(value >= 0) || tm_gc_bars_is_opened(plot->bars, column->extremes.tallest))
    return NAN;
  return to_y(plot, value);
}

static void paint_dashes(const Plot *plot, TmPainter *painter, TmSeries series)
{
  TmBatch batch;
  tm_batch_begin(&batch, painter, tm_series_color(painter->theme, series));
  for (guint i = 0; i < plot->bars->columns->len; i++) {
    const TmPixelColumn *column = &g_array_index(plot->bars->columns, TmPixelColumn, i);
    double y = marker_y(plot, column, series);
    if (!isnan(y))
      tm_batch_add(&batch, column->x, y - 1, column->width, 1);
  }
  tm_batch_end(&batch);
}

/* Crowded markers would hide the bars, so there they shrink to dashes. */
static void paint_markers(const Plot *plot, TmPainter *painter, TmSeries series)
{
  if (plot->bars->width < MIN_WIDTH_FOR_MARKERS) {
    paint_dashes(plot, painter, series);
    return;
  }
  for (guint i = 0; i < plot->bars->columns->len; i++) {
    const TmPixelColumn *column = &g_array_index(plot->bars->columns, TmPixelColumn, i);
    double y = marker_y(plot, column, series);
    if (!isnan(y))
      tm_paint_marker(painter, series, column->x + column->width / 2, y);
  }
}

static void paint_major(const Plot *plot, TmPainter *painter, const TmPixelColumn *column)
{
  if (!tm_gc_bars_is_opened(plot->bars, column->extremes.tallest_major))
    tm_paint_marker(painter, TM_SERIES_MAJOR, column->x + column->width / 2,
                    to_y(plot, column->extremes.major_height) - MAJOR_LIFT);
}

/* Of majors whose markers would overlap, the tallest gets one. */
static void paint_majors(const Plot *plot, TmPainter *painter)
{
  const TmPixelColumn *pending = NULL;
  double group_start = 0;
  for (guint i = 0; i < plot->bars->columns->len; i++) {
    const TmPixelColumn *column = &g_array_index(plot->bars->columns, TmPixelColumn, i);
    if (column->extremes.tallest_major == TM_NONE)
      continue;
    if (pending && column->x - group_start >= MAJOR_SPACING)
      paint_major(plot, painter, g_steal_pointer(&pending));
    if (!pending)
      group_start = column->x;
    if (!pending || column->extremes.major_height > pending->extremes.major_height)
      pending = column;
  }
  if (pending)
    paint_major(plot, painter, pending);
}

static char *describe_tallest(const Plot *plot)
{
  const TmTimeline *timeline = plot->timeline;
  guint32 row = plot->bars->extremes.tallest;
  if (row == TM_NONE || plot->bars->opened->len > 0 || !timeline->plotted.bar ||
      isnan(timeline->plotted.bar[row]))
    return NULL;
  g_autofree char *length = tm_format_value(timeline->plotted.bar[row], TM_UNIT_DURATION);
  g_autofree char *name = tm_collection_name(timeline->session, row);
  /* Translators: a duration, then a name such as "GC 12". */
  return g_strdup_printf(_("Longest in view: %s (%s)"), length, name);
}

static void paint_emptiness(const Plot *plot, TmPainter *painter)
{
  TmRect rect = plot->rect;
  const char *text = plot->timeline->index.length > 0 ? _("No collection starts in this range")
                     : plot->timeline->n_hidden > 0   ? _("No collection started while ON")
                                                      : _("No collection ran");
  tm_paint_rect(painter, (TmRect){rect.x, baseline(plot), rect.width, 1}, painter->theme->axis);
  tm_paint_text(painter, rect.x + rect.width / 2, rect.y + rect.height / 2, text,
                (TmTextStyle){TM_ALIGN_CENTER, &painter->theme->dim_text, .max_width = rect.width});
}

/* Bars that each stand for many would otherwise pass for typical ones. */
static const char *choose_title(const Plot *plot)
{
  const TmPixelColumn *columns = (const TmPixelColumn *)plot->bars->columns->data;
  guint n_columns = plot->bars->columns->len;
  gboolean crowded =
      n_columns > 0 && columns[n_columns - 1].end - columns[0].first > 1.5 * n_columns;
  if (plot->bars->opened->len > 0)
    return _("Time per stall");
  if (plot->timeline->map.bar == TM_SERIES_CPU)
    return crowded ? _("CPU time of each pixel’s longest collection")
                   : _("CPU time per collection");
  return crowded ? _("Time of each pixel’s longest collection") : _("Time per collection");
}

static void paint_plot(const Plot *plot, TmPainter *painter)
{
  if (plot->bars->columns->len == 0 && plot->bars->opened->len == 0) {
    paint_emptiness(plot, painter);
    return;
  }
  tm_paint_y_axis(painter, &plot->y, plot->rect);

  tm_paint_clip(painter, plot->rect);
  for (guint i = 0; i < plot->bars->opened->len; i++)
    paint_opened(plot, painter, i);
  cairo_restore(painter->cr);
  paint_collections(plot, painter);
  paint_markers(plot, painter, TM_SERIES_CPU);
  paint_markers(plot, painter, TM_SERIES_WALL);
  if (tm_timeline_shows(plot->timeline, TM_SERIES_MAJOR))
    paint_majors(plot, painter);
}

static gboolean is_offered(const TmTimeline *timeline)
{
  return TRUE;
}

static TmTrackSize measure(const TmTimelineFrame *frame, TmPainter *painter)
{
  return (TmTrackSize){LEAST_LINES * painter->line_height, TM_SHARE_REST, tm_y_axis_width(painter)};
}

static void paint(const TmTrack *track, const TmTimelineFrame *frame, TmPainter *painter)
{
  Plot plot = {frame->timeline, &frame->bars, track->plot,
               tm_gc_bars_scale(&frame->bars, painter, track->plot, frame->view.logarithmic)};
  g_autofree char *remark = describe_tallest(&plot);
  tm_paint_track_title(track, frame, painter, choose_title(&plot), remark);
  paint_plot(&plot, painter);
}

static void find_hit(const TmTrack *track, const TmTimelineFrame *frame, double x, double y,
                     TmHit *hit)
{
  if (x >= track->plot.x)
    tm_hit_gc_bar(hit, &frame->bars, x);
}

static void highlight(const TmTrack *track, const TmTimelineFrame *frame, TmPainter *painter,
                      TmFocus focus, TmColor color)
{
  guint32 row = tm_focus_id(focus, TM_FOCUS_GC);
  if (tm_gc_index_position(&frame->timeline->index, row) == TM_NONE)
    return;
  TmInterval place = tm_gc_bars_place(&frame->bars, row);
  if (place.end < frame->x.min_px || place.start > frame->x.max_px)
    return;
  double left = MAX(place.start, frame->x.min_px) - 3;
  double right = MIN(place.end, frame->x.max_px + frame->bars.width) + 3;
  if (tm_gc_bars_is_opened(&frame->bars, row))
    color.alpha /= 3;
  tm_paint_rect(painter, (TmRect){left, track->plot.y, right - left, track->plot.height}, color);
}

static char *describe(const TmTrack *track, const TmTimeline *timeline, const TmTimelineView *view)
{
  guint32 chosen = tm_focus_id(view->focus, TM_FOCUS_GC);
  const TmSession *session = timeline->session;
  GString *text = g_string_new(NULL);
  if (chosen != TM_NONE) {
    g_autofree char *collection = tm_collection_describe(session, chosen);
    g_string_append_printf(text, _("Chosen: %s."), collection);
    g_string_append_c(text, ' ');
  }
  guint32 count = 0;
  TmExtremes extremes = tm_gc_index_extremes_between(
      &timeline->index, tm_timeline_xs(timeline, view->by_number), view->range, &count);
  g_autofree char *times =
      tm_range_describe(session, tm_timeline_time_at(timeline, view->by_number, view->range.start),
                        tm_timeline_time_at(timeline, view->by_number, view->range.end));
  g_string_append_printf(
      text,
      ngettext("%'u collection in view, from %s.", "%'u collections in view, from %s.", count),
      count, times);
  if (extremes.tallest != TM_NONE) {
    g_autofree char *collection = tm_collection_describe(session, extremes.tallest);
    g_string_append_c(text, ' ');
    g_string_append_printf(text, _("Longest: %s."), collection);
  }
  return g_string_free(text, FALSE);
}

const TmTrackKind TM_TIMES_TRACK = {
    .is_offered = is_offered,
    .measure = measure,
    .paint = paint,
    .hit = find_hit,
    .highlight = highlight,
    .describe = describe,
};
