/* The stacked layout: a bar for each GC, or for the tallest of those that share a pixel. */
#include "chart/batch.h"
#include "chart/timeline/tracks/gc-hit.h"
#include "chart/timeline/tracks/time-plot.h"

#include <glib/gi18n.h>

#define MIN_WIDTH_FOR_MARKERS 8
#define LEAST_LOG_PHASE 2 /* pixels */
#define LEAST_LINES 4

typedef struct {
  double x, width;
  double phases[TM_N_PHASES]; /* this and the next are NAN where hidden or unavailable */
  double whole;
} Bar;

static Bar bar_of(const TmPlotted *plotted, guint32 row, double x, double width)
{
  Bar bar = {x, width, .whole = plotted->bar ? plotted->bar[row] : NAN};
  for (int phase = 0; phase < TM_N_PHASES; phase++)
    bar.phases[phase] = plotted->values[phase] ? plotted->values[phase][row] : NAN;
  return bar;
}

/* The pixels from the baseline to the top of each phase, and then of the whole. */
typedef struct {
  double tops[TM_N_PHASES + 1];
} Stack;

/* Stacked against a logarithmic axis, every phase but the lowest would be a sliver. There only the
 * bar's height follows the axis, and the phases divide it in proportion. */
static Stack stack_up(const TmTimePlot *plot, const Bar *bar)
{
  double sum = 0;
  double owed = 0; /* to the phases that are still to come */
  double least = plot->y.logarithmic ? LEAST_LOG_PHASE : 0;
  for (int phase = 0; phase < TM_N_PHASES; phase++)
    if (bar->phases[phase] > 0) {
      sum += bar->phases[phase];
      owed += least;
    }
  double whole = fmax(sum, bar->whole);
  double height = sum > 0 || bar->whole >= 0 ? tm_time_plot_height(plot, whole) : 0;

  Stack stack;
  double top = sum = 0;
  for (int phase = 0; phase < TM_N_PHASES; phase++) {
    if (bar->phases[phase] > 0) {
      sum += bar->phases[phase];
      owed -= least;
      double exact =
          plot->y.logarithmic ? round(height * sum / whole) : tm_time_plot_height(plot, sum);
      top = MIN(MAX(MIN(exact, height - owed), top + least), height);
    }
    stack.tops[phase] = top;
  }
  stack.tops[TM_N_PHASES] = height;
  return stack;
}

/* Paints one colour at a time. The rest of the whole cost lies above the phases. */
static void paint_bars(const TmTimePlot *plot, TmPainter *painter, const Bar *bars, guint n_bars)
{
  g_autofree Stack *stacks = g_new(Stack, n_bars);
  for (guint i = 0; i < n_bars; i++)
    stacks[i] = stack_up(plot, &bars[i]);
  for (int layer = 0; layer <= TM_N_PHASES; layer++) {
    TmSeries series = layer < TM_N_PHASES ? (TmSeries)layer : plot->timeline->map.bar;
    if (!tm_timeline_shows(plot->timeline, series))
      continue;
    TmBatch batch;
    tm_batch_begin(&batch, painter, tm_series_color(painter->theme, series));
    for (guint i = 0; i < n_bars; i++) {
      double top = stacks[i].tops[layer];
      double bottom = layer > 0 ? stacks[i].tops[layer - 1] : 0;
      if (top > bottom)
        tm_batch_add(&batch, bars[i].x, plot->y.min_px - top, bars[i].width, top - bottom);
    }
    tm_batch_end(&batch);
  }
}

static void paint_gcs(const TmTimePlot *plot, TmPainter *painter)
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
  if (tallest && tallest->width < TM_LEAST_TALLEST_WIDTH) {
    Bar wider = *tallest;
    wider.x--;
    wider.width = TM_LEAST_TALLEST_WIDTH;
    paint_bars(plot, painter, &wider, 1);
  }
}

static void paint_stalls(const TmTimePlot *plot, TmPainter *painter, guint32 row)
{
  const TmPlotted *plotted = &plot->timeline->plotted;
  g_autoptr(GArray) stalls = tm_time_plot_stalls(plot, row, TM_SERIES_PAUSE);
  g_autofree Bar *bars = g_new(Bar, stalls->len);
  for (guint i = 0; i < stalls->len; i++) {
    const TmPlacedStall *placed = &g_array_index(stalls, TmPlacedStall, i);
    bars[i] = (Bar){placed->x,
                    placed->width,
                    {plotted->values[TM_SERIES_MARK] ? placed->stall->mark : NAN,
                     plotted->values[TM_SERIES_SWEEP] ? placed->stall->sweep : NAN, NAN},
                    plotted->bar ? placed->stall->duration : NAN};
  }
  paint_bars(plot, painter, bars, stalls->len);
}

/* NAN where the column has no marker of the series. */
static double marker_y(const TmTimePlot *plot, const TmPixelColumn *column, TmSeries series)
{
  double value = column->extremes.high[series];
  if (!(value >= 0) || tm_gc_bars_is_opened(plot->bars, column->extremes.tallest))
    return NAN;
  return round(tm_axis_to_pixel(&plot->y, value));
}

static void paint_dashes(const TmTimePlot *plot, TmPainter *painter, TmSeries series)
{
  TmBatch batch;
  tm_batch_begin(&batch, painter, tm_series_color(painter->theme, series));
  for (guint i = 0; i < plot->bars->columns->len; i++) {
    const TmPixelColumn *column = &g_array_index(plot->bars->columns, TmPixelColumn, i);
    double y = marker_y(plot, column, series);
    if (!isnan(y))
      tm_batch_add(&batch, column->x, y - 2, column->width, 2);
  }
  tm_batch_end(&batch);
}

/* Crowded markers would hide the bars, so there they shrink to dashes. */
static void paint_markers(const TmTimePlot *plot, TmPainter *painter, TmSeries series)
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

/* Bars that each stand for many would otherwise pass for typical ones. */
static const char *choose_title(const TmTimePlot *plot)
{
  gboolean crowded = tm_time_plot_is_crowded(plot);
  if (plot->bars->opened->len > 0)
    return _("Time per stall");
  if (plot->timeline->map.bar == TM_SERIES_CPU)
    return crowded ? _("CPU time of each pixel’s longest GC") : _("CPU time per GC");
  return crowded ? _("Time of each pixel’s longest GC") : _("Time per GC");
}

static gboolean is_offered(const TmTrackKind *kind, const TmTimeline *timeline)
{
  TmSeriesSet times = TM_SERIES_BIT(TM_N_TIMES) - 1;
  return !timeline->map.in_lanes || !(timeline->shown & times);
}

static TmTrackSize measure(const TmTimelineFrame *frame, TmPainter *painter)
{
  return (TmTrackSize){LEAST_LINES * painter->line_height, TM_SHARE_REST, tm_y_axis_width(painter)};
}

static void paint(const TmTrack *track, const TmTimelineFrame *frame, TmPainter *painter)
{
  const TmTimeline *timeline = frame->timeline;
  TmTimePlot plot = tm_time_plot(track, frame, painter);
  gboolean has_shares = frame->view.logarithmic && timeline->map.has_phases;
  g_autofree char *title = has_shares
                               /* Translators: after a title such as "Time per GC". */
                               ? g_strdup_printf(_("%s, split by share"), choose_title(&plot))
                               : g_strdup(choose_title(&plot));
  tm_time_plot_paint_title(&plot, painter, title, frame->bars.extremes.tallest);
  if (!tm_time_plot_paint_ground(&plot, painter))
    return;
  tm_time_plot_paint_opened(&plot, painter, paint_stalls);
  paint_gcs(&plot, painter);
  paint_markers(&plot, painter, TM_SERIES_CPU);
  paint_markers(&plot, painter, TM_SERIES_WALL);
  tm_time_plot_paint_majors(&plot, painter);
  tm_time_plot_paint_asterisks(&plot, painter);
}

static void find_hit(const TmTrack *track, const TmTimelineFrame *frame, double x, double y,
                     TmHit *hit)
{
  if (x >= track->plot.x)
    tm_hit_gc_bar(hit, &frame->bars, TM_N_SERIES, x);
}

/* The sentences on the whole chart describe it. */
const TmTrackKind TM_TIMES_TRACK = {
    .is_offered = is_offered,
    .measure = measure,
    .paint = paint,
    .hit = find_hit,
    .highlight = tm_time_track_highlight,
    .read_out = tm_time_track_read_out,
    .is_shaded = TRUE,
    .series = TM_N_SERIES,
};
