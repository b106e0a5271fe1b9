#include "chart/timeline/track.h"

/* A node of the lowest level covers LEAF collections, and each higher one FAN nodes. In all, a
 * track takes about 13 bytes for each collection. */
#define LEAF 16
#define FAN 8

const TmExtremes TM_NO_EXTREMES = {
    .tallest = TM_NONE,
    .tallest_major = TM_NONE,
    .height = -INFINITY,
    .major_height = -INFINITY,

    .low = {[0 ... TM_N_TRACKED - 1] = INFINITY},
    .high = {[0 ... TM_N_TRACKED - 1] = -INFINITY},
};

double tm_plotted_height(const TmPlotted *plotted, guint32 row)
{
  double stacked = -1;
  for (int phase = 0; phase < TM_N_PHASES; phase++)
    if (plotted->values[phase] && plotted->values[phase][row] >= 0)
      stacked = MAX(stacked, 0) + plotted->values[phase][row];
  double height = plotted->bar && plotted->bar[row] > stacked ? plotted->bar[row] : stacked;
  return height >= 0 ? height : NAN;
}

/* Every comparison with NAN is false, so a missing figure changes nothing. */
static void add_bars(TmExtremes *extremes, const TmTrack *track, gsize first, gsize end)
{
  for (gsize i = first; i < end; i++) {
    float height = fabsf(track->heights[i]);
    if (height > extremes->height) {
      extremes->height = height;
      extremes->tallest = track->rows[i];
    }
    if (signbit(track->heights[i]) && height > extremes->major_height) {
      extremes->major_height = height;
      extremes->tallest_major = track->rows[i];
    }
  }
}

static void add_values(TmExtremes *extremes, const TmTrack *track, gsize first, gsize end)
{
  for (int series = 0; series < TM_N_TRACKED; series++) {
    const double *values = track->plotted->values[TM_FIRST_TRACKED + series];
    float low = extremes->low[series];
    float high = extremes->high[series];
    for (gsize i = first; values && i < end; i++) {
      float value = (float)values[track->rows[i]];
      low = value < low ? value : low;
      high = value > high ? value : high;
    }
    extremes->low[series] = low;
    extremes->high[series] = high;
  }
}

void tm_extremes_merge(TmExtremes *extremes, const TmExtremes *other)
{
  if (other->height > extremes->height) {
    extremes->height = other->height;
    extremes->tallest = other->tallest;
  }
  if (other->major_height > extremes->major_height) {
    extremes->major_height = other->major_height;
    extremes->tallest_major = other->tallest_major;
  }

  for (int i = 0; i < TM_N_TRACKED; i++) {
    extremes->low[i] = MIN(extremes->low[i], other->low[i]);
    extremes->high[i] = MAX(extremes->high[i], other->high[i]);
  }
}

/* Level -1 is the collections themselves. */
static void add_span(TmExtremes *extremes, const TmTrack *track, int level, gsize first, gsize end,
                     TmColumnsDetail detail)
{
  if (level >= 0) {
    for (gsize i = first; i < end; i++)
      tm_extremes_merge(extremes, &track->levels[level][i]);
  } else if (first < end) {
    add_bars(extremes, track, first, end);
    if (detail == TM_COLUMNS_FULL)
      add_values(extremes, track, first, end);
  }
}

static double *sample_leaves(const TmTrack *track, const double *xs)
{
  gsize count = track->length / LEAF;
  double *samples = g_new(double, count);
  for (gsize i = 0; i < count; i++)
    samples[i] = tm_row_x(xs, track->rows[i * LEAF]);
  return samples;
}

void tm_track_init(TmTrack *track, const TmPlotted *plotted, guint32 *rows, guint32 length)
{
  *track = (TmTrack){plotted, rows, length, g_new(float, length)};
  for (guint32 i = 0; i < length; i++)
    track->heights[i] = copysignf((float)tm_plotted_height(plotted, rows[i]),
                                  plotted->rows[rows[i]].major == TM_YES ? -1 : 1);
  track->leaf_starts = sample_leaves(track, plotted->starts);
  track->leaf_numbers = sample_leaves(track, plotted->numbers);

  gsize count = length / LEAF;
  for (int level = 0; count > 0; level++, count /= FAN) {
    gsize size = level == 0 ? LEAF : FAN;
    track->levels[level] = g_new(TmExtremes, count);
    for (gsize i = 0; i < count; i++) {
      TmExtremes node = TM_NO_EXTREMES;
      add_span(&node, track, level - 1, i * size, (i + 1) * size, TM_COLUMNS_FULL);
      track->levels[level][i] = node;
    }
  }
}

void tm_track_clear(TmTrack *track)
{
  g_free(track->rows);
  g_free(track->heights);
  g_free(track->leaf_starts);
  g_free(track->leaf_numbers);
  for (int level = 0; level < TM_TRACK_MAX_LEVELS; level++)
    g_free(track->levels[level]);
  *track = (TmTrack){0};
}

static TmExtremes gather(const TmTrack *track, guint32 first, guint32 end, TmColumnsDetail detail)
{
  TmExtremes extremes = TM_NO_EXTREMES;
  gsize left = first;
  gsize right = end;
  for (int level = -1;; level++) {
    gsize size = level < 0 ? LEAF : FAN;
    gsize whole_left = (left + size - 1) / size;
    gsize whole_right = right / size;
    if (whole_left >= whole_right) {
      add_span(&extremes, track, level, left, right, detail);
      return extremes;
    }
    add_span(&extremes, track, level, left, whole_left * size, detail);
    add_span(&extremes, track, level, whole_right * size, right, detail);
    left = whole_left;
    right = whole_right;
  }
}

TmExtremes tm_track_extremes(const TmTrack *track, guint32 first, guint32 end)
{
  return gather(track, first, end, TM_COLUMNS_FULL);
}

/* Gallops before it halves, since the answer is usually near `first`. */
guint32 tm_track_find(const TmTrack *track, const double *xs, guint32 first, double x)
{
  gsize low = first;
  gsize high = first;
  for (gsize step = 4; high < track->length && tm_row_x(xs, track->rows[high]) < x; step *= 4) {
    low = high + 1;
    high += step;
  }
  high = MIN(high, track->length);
  while (low < high) {
    gsize middle = (low + high) / 2;
    if (tm_row_x(xs, track->rows[middle]) < x)
      low = middle + 1;
    else
      high = middle;
  }
  return (guint32)high;
}

TmExtremes tm_track_extremes_between(const TmTrack *track, const double *xs, TmInterval range,
                                     guint32 *count)
{
  guint32 first = tm_track_find(track, xs, 0, range.start);
  guint32 end = tm_track_find(track, xs, first, nextafter(range.end, INFINITY));
  if (count)
    *count = end - first;
  return tm_track_extremes(track, first, end);
}

/* Where a column ends. If a whole leaf fits in a pixel there, the column takes all of it: then
 * nothing but nodes is read, and reading collections is mostly waiting for memory. */
static guint32 find_column_end(const TmTrack *track, const double *xs, const double *leaf_xs,
                               guint32 first, double edge, double pixel)
{
  gsize n_leaves = track->length / LEAF;
  gsize leaf = first / LEAF;
  for (gsize step = 64; step > 0; step /= 8)
    while (leaf + step < n_leaves && leaf_xs[leaf + step] < edge)
      leaf += step;
  if (leaf + 1 < n_leaves && leaf_xs[leaf + 1] - leaf_xs[leaf] < pixel)
    return (guint32)(leaf + 1) * LEAF;
  return tm_track_find(track, xs, MAX(first + 1, leaf * LEAF), edge);
}

GArray *tm_track_columns(const TmTrack *track, const double *xs, const TmAxis *axis,
                         TmColumnsDetail detail)
{
  GArray *columns = g_array_new(FALSE, FALSE, sizeof(TmPixelColumn));
  const double *leaf_xs = xs == track->plotted->starts ? track->leaf_starts : track->leaf_numbers;
  double pixel = (axis->max - axis->min) / (axis->max_px - axis->min_px);
  guint32 first = tm_track_find(track, xs, 0, axis->min);
  guint32 last_end = tm_track_find(track, xs, first, nextafter(axis->max, INFINITY));
  while (first < last_end) {
    TmPixelColumn column = {.first = first, .end = last_end, .width = 1};
    gboolean starts_leaf = first % LEAF == 0 && first / LEAF < track->length / LEAF;
    double x = starts_leaf ? leaf_xs[first / LEAF] : tm_row_x(xs, track->rows[first]);
    column.x = floor(tm_axis_to_pixel(axis, x));
    column.x = MIN(column.x, axis->max_px - 1);
    if (column.x < axis->max_px - 1)
      column.end =
          find_column_end(track, xs, leaf_xs, first, tm_axis_to_value(axis, column.x + 1), pixel);
    column.end = MIN(column.end, last_end);
    column.extremes = gather(track, first, column.end, detail);
    g_array_append_val(columns, column);
    first = column.end;
  }
  return columns;
}
