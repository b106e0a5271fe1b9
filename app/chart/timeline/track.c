#include "chart/timeline/track.h"

/* A node of the lowest level covers LEAF collections, and each higher one FAN nodes. That takes
 * under five bytes for each collection. */
#define LEAF 16
#define FAN 8

const TmExtremes TM_NO_EXTREMES = {
    .tallest = TM_NONE,
    .tallest_major = TM_NONE,
    .height = -INFINITY,
    .major_height = -INFINITY,
    .shortest = INFINITY,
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
static void add_row(TmExtremes *extremes, const TmPlotted *plotted, guint32 row)
{
  float height = (float)tm_plotted_height(plotted, row);
  if (height > extremes->height) {
    extremes->height = height;
    extremes->tallest = row;
  }
  if (height > extremes->major_height && plotted->rows[row].major == TM_YES) {
    extremes->major_height = height;
    extremes->tallest_major = row;
  }
  if (height > 0 && height < extremes->shortest)
    extremes->shortest = height;
  for (int i = 0; i < TM_N_TRACKED; i++) {
    const double *values = plotted->values[TM_FIRST_TRACKED + i];
    if (!values)
      continue;
    float value = (float)values[row];
    extremes->low[i] = value < extremes->low[i] ? value : extremes->low[i];
    extremes->high[i] = value > extremes->high[i] ? value : extremes->high[i];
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
  extremes->shortest = MIN(extremes->shortest, other->shortest);
  for (int i = 0; i < TM_N_TRACKED; i++) {
    extremes->low[i] = MIN(extremes->low[i], other->low[i]);
    extremes->high[i] = MAX(extremes->high[i], other->high[i]);
  }
}

/* Level -1 is the collections themselves. */
static void add_span(TmExtremes *extremes, const TmTrack *track, int level, gsize first, gsize end)
{
  for (gsize i = first; i < end; i++) {
    if (level < 0)
      add_row(extremes, track->plotted, track->rows[i]);
    else
      tm_extremes_merge(extremes, &track->levels[level][i]);
  }
}

void tm_track_init(TmTrack *track, const TmPlotted *plotted, guint32 *rows, guint32 length)
{
  *track = (TmTrack){.plotted = plotted, .rows = rows, .length = length};
  gsize count = length / LEAF;
  for (int level = 0; count > 0; level++, count /= FAN) {
    gsize size = level == 0 ? LEAF : FAN;
    track->levels[level] = g_new(TmExtremes, count);
    for (gsize i = 0; i < count; i++) {
      TmExtremes node = TM_NO_EXTREMES;
      add_span(&node, track, level - 1, i * size, (i + 1) * size);
      track->levels[level][i] = node;
    }
  }
}

void tm_track_clear(TmTrack *track)
{
  g_free(track->rows);
  for (int level = 0; level < TM_TRACK_MAX_LEVELS; level++)
    g_free(track->levels[level]);
  *track = (TmTrack){0};
}

TmExtremes tm_track_extremes(const TmTrack *track, guint32 first, guint32 end)
{
  TmExtremes extremes = TM_NO_EXTREMES;
  gsize left = first;
  gsize right = end;
  for (int level = -1;; level++) {
    gsize size = level < 0 ? LEAF : FAN;
    gsize whole_left = (left + size - 1) / size;
    gsize whole_right = right / size;
    if (whole_left >= whole_right) {
      add_span(&extremes, track, level, left, right);
      return extremes;
    }
    add_span(&extremes, track, level, left, whole_left * size);
    add_span(&extremes, track, level, whole_right * size, right);
    left = whole_left;
    right = whole_right;
  }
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

GArray *tm_track_columns(const TmTrack *track, const double *xs, const TmAxis *axis)
{
  GArray *columns = g_array_new(FALSE, FALSE, sizeof(TmColumn));
  guint32 first = tm_track_find(track, xs, 0, axis->min);
  guint32 last_end = tm_track_find(track, xs, first, nextafter(axis->max, INFINITY));
  while (first < last_end) {
    TmColumn column = {.first = first, .end = last_end, .width = 1};
    double x = tm_axis_to_pixel(axis, tm_row_x(xs, track->rows[first]));
    column.x = MIN(floor(x), axis->max_px - 1);
    if (column.x < axis->max_px - 1)
      column.end = tm_track_find(track, xs, first + 1, tm_axis_to_value(axis, column.x + 1));
    column.end = MIN(column.end, last_end);
    column.extremes = tm_track_extremes(track, first, column.end);
    g_array_append_val(columns, column);
    first = column.end;
  }
  return columns;
}
