#include "chart/timeline/gc-bars.h"

#define MAX_BAR_WIDTH 12
#define MAX_NUMBERED_BAR_WIDTH 32
#define HEADROOM 8 /* above the tallest bar, for its marker */
#define PIXELS_PER_OPENED 90
#define MIN_OPENED_WIDTH 16

static double plot_width(const TmGcBars *bars)
{
  return bars->x.max_px - bars->x.min_px;
}

static double usual_gap(const GArray *columns)
{
  if (columns->len < 2)
    return INFINITY;
  const TmPixelColumn *column = (const TmPixelColumn *)columns->data;
  g_autofree double *gaps = g_new(double, columns->len - 1);
  for (guint i = 1; i < columns->len; i++)
    gaps[i - 1] = column[i].x - column[i - 1].x;
  /* Bursts would make every bar as thin as their own. */
  TmDistribution spread = tm_distribution_of(gaps, columns->len - 1);
  return MAX(spread.p50, spread.total / spread.count / 2);
}

/* Bars are as wide as their usual spacing allows, and give way to a close neighbour. */
static void size_bars(TmGcBars *bars, gboolean centred)
{
  double gap = centred ? plot_width(bars) / (bars->x.max - bars->x.min) : usual_gap(bars->columns);
  if (centred && bars->columns->len < plot_width(bars) / 8)
    gap = MAX(gap, 5);
  double widest = centred ? MAX_NUMBERED_BAR_WIDTH : MAX_BAR_WIDTH;
  bars->width = CLAMP(floor(gap * 0.75), gap < 2 ? 1 : 2, widest);

  double limit = bars->x.max_px + TM_TIMELINE_MARGIN;
  for (guint i = bars->columns->len; i-- > 0;) {
    TmPixelColumn *column = &g_array_index(bars->columns, TmPixelColumn, i);
    if (centred)
      column->x -= floor(bars->width / 2);
    double room = limit - column->x;
    column->width = CLAMP(room > 2 ? room - 1 : room, 1, bars->width);
    limit = column->x;
    tm_extremes_merge(&bars->extremes, &column->extremes);
  }
}

static void open_if_wide(TmGcBars *bars, guint32 row, double least_width)
{
  const TmGcTable *gcs = &bars->timeline->session->gcs;
  double start = bars->xs[row];
  double span = tm_gc_table_get(gcs, row, TM_GC_SPAN);
  if (gcs->rows[row].n_stalls == 0 || !(start + span > bars->x.min) ||
      span / (bars->x.max - bars->x.min) * plot_width(bars) < least_width)
    return;
  g_array_append_val(bars->opened, row);
}

/* Zoomed in on a few GCs, those few show their stalls. So does one that started earlier
 * and is still going. Among many of other processes, the chosen one does if it fills the view. */
static void open_gcs(TmGcBars *bars, guint32 chosen)
{
  const TmTimeline *timeline = bars->timeline;
  TmInterval extent = tm_timeline_extent(timeline, FALSE);
  double after = nextafter(bars->x.max, INFINITY);
  guint32 in_view = tm_gc_index_find(&timeline->index, bars->xs, 0, after) -
                    tm_gc_index_find(&timeline->index, bars->xs, 0, bars->x.min);
  if (bars->x.max - bars->x.min >= extent.end - extent.start)
    return;
  if (in_view > plot_width(bars) / PIXELS_PER_OPENED) {
    if (tm_gc_index_position(&timeline->index, chosen) != TM_NONE &&
        bars->xs[chosen] >= bars->x.min && bars->xs[chosen] < bars->x.max)
      open_if_wide(bars, chosen, plot_width(bars) / 2);
    return;
  }
  for (guint i = 0; i < timeline->lanes->len; i++) {
    const TmGcIndex *index = tm_timeline_lane(timeline, i)->index;
    guint32 first = tm_gc_index_find(index, bars->xs, 0, bars->x.min);
    guint32 end = tm_gc_index_find(index, bars->xs, first, after);
    for (guint32 position = first > 0 ? first - 1 : 0; position < end; position++)
      open_if_wide(bars, tm_gc_index_row(index, position), MIN_OPENED_WIDTH);
  }
}

static gboolean is_in_view(const TmGcBars *bars, const TmStall *stall)
{
  return stall->start <= bars->x.max && stall->start + stall->duration >= bars->x.min;
}

typedef struct {
  const TmGcBars *bars;
  guint32 chosen;
} Ranking;

/* An idle process can take minutes over a sweep, so its GC spans a view in which nothing of it
 * happens. The chosen GC comes first, and then the one that stalls longest in view. */
static double claim_of(const Ranking *ranking, guint32 row)
{
  const TmSession *session = ranking->bars->timeline->session;
  const TmGc *gc = &session->gcs.rows[row];
  double claim = row == ranking->chosen ? INFINITY : 0;
  for (guint32 i = 0; i < gc->n_stalls; i++) {
    const TmStall *stall = &g_array_index(session->stalls, TmStall, gc->first_stall + i);
    claim += is_in_view(ranking->bars, stall) ? stall->duration : 0;
  }
  return claim;
}

static gint compare_claims(gconstpointer a, gconstpointer b, gpointer ranking)
{
  double left = claim_of(ranking, *(const guint32 *)a);
  double right = claim_of(ranking, *(const guint32 *)b);
  return (left < right) - (left > right);
}

gboolean tm_series_has_stalls(TmSeries series)
{
  return series != TM_SERIES_COMPACT && series != TM_SERIES_CPU;
}

double tm_stall_time(const TmStall *stall, TmSeries series)
{
  switch (series) {
  case TM_SERIES_MARK:
    return stall->mark;
  case TM_SERIES_SWEEP:
    return stall->sweep;
  case TM_SERIES_WALL:
    return stall->mark + stall->sweep;
  case TM_SERIES_PAUSE:
    return stall->duration;
  default:
    return NAN;
  }
}

/* Widens `range` to a duration, if there is one. */
static void cover(TmInterval *range, double seconds)
{
  if (seconds > 0 && isfinite(seconds))
    *range = (TmInterval){fmin(range->start, seconds), fmax(range->end, seconds)};
}

static void cover_stalls(TmInterval *range, const TmGcBars *bars, guint32 row, TmSeries series)
{
  const TmSession *session = bars->timeline->session;
  const TmGc *gc = &session->gcs.rows[row];
  for (guint32 i = 0; i < gc->n_stalls; i++) {
    const TmStall *stall = &g_array_index(session->stalls, TmStall, gc->first_stall + i);
    if (is_in_view(bars, stall))
      cover(range, tm_stall_time(stall, series));
  }
}

static TmInterval find_durations(const TmGcBars *bars)
{
  TmInterval range = {NAN, NAN};
  for (guint i = 0; i < bars->opened->len; i++)
    cover_stalls(&range, bars, g_array_index(bars->opened, guint32, i), TM_SERIES_PAUSE);
  for (guint i = 0; i < bars->columns->len; i++) {
    const TmExtremes *extremes = &g_array_index(bars->columns, TmPixelColumn, i).extremes;
    if (tm_gc_bars_is_opened(bars, extremes->tallest))
      continue;
    cover(&range, extremes->height);
    cover(&range, extremes->high[TM_SERIES_WALL]);
    cover(&range, extremes->high[TM_SERIES_CPU]);
  }
  return range;
}

TmInterval tm_gc_bars_durations(const TmGcBars *bars, TmSeries series)
{
  TmInterval range = {NAN, NAN};
  for (guint i = 0; i < bars->opened->len; i++)
    cover_stalls(&range, bars, g_array_index(bars->opened, guint32, i), series);
  for (guint i = 0; i < bars->columns->len; i++) {
    const TmExtremes *extremes = &g_array_index(bars->columns, TmPixelColumn, i).extremes;
    if (!tm_series_has_stalls(series) || !tm_gc_bars_is_opened(bars, extremes->tallest))
      cover(&range, extremes->high[series]);
  }
  return range;
}

void tm_gc_bars_init(TmGcBars *bars, const TmTimeline *timeline, const TmAxis *x,
                     gboolean by_number, guint32 chosen)
{
  *bars = (TmGcBars){timeline, *x, tm_timeline_xs(timeline, by_number), .extremes = TM_NO_EXTREMES,
                     .opened = g_array_new(FALSE, FALSE, sizeof(guint32))};
  bars->columns = tm_gc_index_columns(&timeline->index, bars->xs, x, TM_COLUMNS_FULL);
  size_bars(bars, by_number);
  if (!by_number)
    open_gcs(bars, chosen);
  g_array_sort_with_data(bars->opened, compare_claims, &(Ranking){bars, chosen});
  bars->durations = find_durations(bars);
}

void tm_gc_bars_clear(TmGcBars *bars)
{
  g_clear_pointer(&bars->columns, g_array_unref);
  g_clear_pointer(&bars->opened, g_array_unref);
}

gboolean tm_gc_bars_is_opened(const TmGcBars *bars, guint32 row)
{
  for (guint i = 0; i < bars->opened->len; i++)
    if (g_array_index(bars->opened, guint32, i) == row)
      return TRUE;
  return FALSE;
}

TmInterval tm_gc_bars_place(const TmGcBars *bars, guint32 row)
{
  double x = tm_row_x(bars->xs, row);
  double left = floor(tm_axis_to_pixel(&bars->x, x));
  if (tm_gc_bars_is_opened(bars, row)) {
    double span = tm_gc_table_get(&bars->timeline->session->gcs, row, TM_GC_SPAN);
    return (TmInterval){left, ceil(tm_axis_to_pixel(&bars->x, x + span))};
  }
  guint32 position = tm_gc_index_position(&bars->timeline->index, row);
  for (guint i = 0; i < bars->columns->len; i++) {
    const TmPixelColumn *column = &g_array_index(bars->columns, TmPixelColumn, i);
    if (position >= column->first && position < column->end)
      return (TmInterval){column->x, column->x + column->width};
  }
  return (TmInterval){left, left + 1};
}

double tm_gc_bars_middle(const TmGcBars *bars, guint32 row)
{
  if (tm_gc_index_position(&bars->timeline->index, row) == TM_NONE)
    return NAN;
  TmInterval place = tm_gc_bars_place(bars, row);
  return place.end < bars->x.min_px || place.start > bars->x.max_px ? NAN
                                                                    : (place.start + place.end) / 2;
}

TmAxis tm_gc_bars_scale(const TmGcBars *bars, const TmPainter *painter, TmRect plot,
                        TmInterval durations, gboolean logarithmic)
{
  double headroom = bars->opened->len > 0 ? painter->line_height + HEADROOM : HEADROOM;
  headroom = MIN(headroom, plot.height / 3);
  plot.y += headroom;
  plot.height -= headroom;
  return tm_axis_vertical(plot, durations.start, durations.end, TM_UNIT_DURATION, logarithmic);
}
