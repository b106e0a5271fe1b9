#include "chart/timeline/gc-index.h"

/* A node of the lowest level covers LEAF GCs, and each higher one FAN nodes. In all, an
 * index takes about 14 bytes for each GC. */
#define LEAF 16
#define FAN 8

const TmExtremes TM_NO_EXTREMES = {
    .tallest = TM_NONE,
    .tallest_major = TM_NONE,
    .height = -INFINITY,
    .major_height = -INFINITY,
    .high = {[0 ... TM_N_FIGURES - 1] = -INFINITY},
    .low = {[0 ... TM_N_SIZES - 1] = INFINITY},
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
static void add_bars(TmExtremes *extremes, const TmIndexedGc *gcs, gsize count)
{
  for (gsize i = 0; i < count; i++) {
    float height = fabsf(gcs[i].height);
    if (height > extremes->height) {
      extremes->height = height;
      extremes->tallest = gcs[i].row;
    }
    if (signbit(gcs[i].height) && height > extremes->major_height) {
      extremes->major_height = height;
      extremes->tallest_major = gcs[i].row;
    }
  }
}

static void add_values(TmExtremes *extremes, const TmPlotted *plotted, const TmIndexedGc *gcs,
                       gsize count)
{
  for (int series = 0; series < TM_N_FIGURES; series++) {
    if (!(plotted->tracked & TM_SERIES_BIT(series)))
      continue;
    const double *values = plotted->values[series];
    float low = INFINITY;
    float high = extremes->high[series];
    for (gsize i = 0; i < count; i++) {
      float value = (float)values[gcs[i].row];
      low = value < low ? value : low;
      high = value > high ? value : high;
    }
    extremes->high[series] = high;
    if (series >= TM_N_TIMES)
      extremes->low[series - TM_N_TIMES] = MIN(extremes->low[series - TM_N_TIMES], low);
  }
  for (gsize i = 0; plotted->marks && i < count; i++)
    extremes->has_short_wall |=
        plotted->values[TM_SERIES_WALL][gcs[i].row] < plotted->marks[gcs[i].row];
}

/* Without branches, so that the processor fetches several nodes at once. */
static inline void merge(TmExtremes *restrict extremes, const TmExtremes *restrict other)
{
  guint32 taller = -(guint32)(other->height > extremes->height);
  guint32 taller_major = -(guint32)(other->major_height > extremes->major_height);
  extremes->tallest ^= (extremes->tallest ^ other->tallest) & taller;
  extremes->tallest_major ^= (extremes->tallest_major ^ other->tallest_major) & taller_major;
  extremes->height = MAX(other->height, extremes->height);
  extremes->major_height = MAX(other->major_height, extremes->major_height);
  for (int i = 0; i < TM_N_FIGURES; i++)
    extremes->high[i] = MAX(extremes->high[i], other->high[i]);
  for (int i = 0; i < TM_N_SIZES; i++)
    extremes->low[i] = MIN(extremes->low[i], other->low[i]);
  extremes->has_short_wall |= other->has_short_wall;
}

void tm_extremes_merge(TmExtremes *extremes, const TmExtremes *other)
{
  merge(extremes, other);
}

/* Level -1 is the GCs themselves. No page ends within a leaf. */
static void add_span(TmExtremes *extremes, const TmGcIndex *index, int level, gsize first,
                     gsize end, TmColumnsDetail detail)
{
  if (level >= 0) {
    for (gsize i = first; i < end; i++)
      merge(extremes, tm_paged_array_at(&index->levels[level], i));
    return;
  }
  for (gsize count; first < end; first += count) {
    const TmIndexedGc *gcs = tm_paged_array_at(&index->gcs, first);
    count = MIN(end - first, LEAF - first % LEAF);
    add_bars(extremes, gcs, count);
    if (detail == TM_COLUMNS_FULL)
      add_values(extremes, index->plotted, gcs, count);
  }
}

static TmExtremes make_node(const TmGcIndex *index, int level, gsize node)
{
  gsize size = level == 0 ? LEAF : FAN;
  TmExtremes extremes = TM_NO_EXTREMES;
  add_span(&extremes, index, level - 1, node * size, (node + 1) * size, TM_COLUMNS_FULL);
  return extremes;
}

static TmIndexedGc read_gc(const TmPlotted *plotted, guint32 row)
{
  return (TmIndexedGc){row, copysignf((float)tm_plotted_height(plotted, row),
                                      plotted->rows[row].major == TM_YES ? -1 : 1)};
}

void tm_gc_index_init(TmGcIndex *index, const TmPlotted *plotted, const TmGcIndex *older,
                      guint32 n_rows)
{
  static const TmGcIndex EMPTY = {0};
  older = older ? older : &EMPTY;
  index->plotted = plotted;
  index->length = tm_gc_index_find(older, NULL, 0, tm_row_x(NULL, n_rows));
  guint32 count = index->length / LEAF;
  tm_paged_array_init(&index->gcs, sizeof(TmIndexedGc), &older->gcs, index->length);
  tm_paged_array_init(&index->leaf_starts, sizeof(double), &older->leaf_starts, count);
  tm_paged_array_init(&index->leaf_numbers, sizeof(double), &older->leaf_numbers, count);
  for (int level = 0; level < TM_GC_INDEX_MAX_LEVELS; level++, count /= FAN)
    tm_paged_array_init(&index->levels[level], sizeof(TmExtremes), &older->levels[level], count);
}

void tm_gc_index_clear(TmGcIndex *index)
{
  tm_paged_array_clear(&index->gcs);
  tm_paged_array_clear(&index->leaf_starts);
  tm_paged_array_clear(&index->leaf_numbers);
  for (int level = 0; level < TM_GC_INDEX_MAX_LEVELS; level++)
    tm_paged_array_clear(&index->levels[level]);
}

/* A node exists only once it is full. */
void tm_gc_index_append(TmGcIndex *index, guint32 row)
{
  const TmPlotted *plotted = index->plotted;
  *(TmIndexedGc *)tm_paged_array_append(&index->gcs) = read_gc(plotted, row);
  if (++index->length % LEAF != 0)
    return;
  guint32 first = tm_gc_index_row(index, index->length - LEAF);
  *(double *)tm_paged_array_append(&index->leaf_starts) = plotted->starts[first];
  *(double *)tm_paged_array_append(&index->leaf_numbers) = tm_row_x(plotted->numbers, first);
  for (int level = 0; level == 0 || index->levels[level - 1].length % FAN == 0; level++) {
    TmExtremes node = make_node(index, level, index->levels[level].length);
    *(TmExtremes *)tm_paged_array_append(&index->levels[level]) = node;
  }
}

void tm_gc_index_reread(TmGcIndex *index, guint32 row)
{
  guint32 position = tm_gc_index_position(index, row);
  if (position == TM_NONE)
    return;
  *(TmIndexedGc *)tm_paged_array_edit(&index->gcs, position) = read_gc(index->plotted, row);
  guint32 node = position / LEAF;
  for (int level = 0; node < index->levels[level].length; level++, node /= FAN)
    *(TmExtremes *)tm_paged_array_edit(&index->levels[level], node) = make_node(index, level, node);
}

guint32 tm_gc_index_position(const TmGcIndex *index, guint32 row)
{
  guint32 position = tm_gc_index_find(index, NULL, 0, tm_row_x(NULL, row));
  return position < index->length && tm_gc_index_row(index, position) == row ? position : TM_NONE;
}

static TmExtremes gather(const TmGcIndex *index, guint32 first, guint32 end, TmColumnsDetail detail)
{
  TmExtremes extremes = TM_NO_EXTREMES;
  gsize left = first;
  gsize right = end;
  for (int level = -1;; level++) {
    gsize size = level < 0 ? LEAF : FAN;
    gsize whole_left = (left + size - 1) / size;
    gsize whole_right = right / size;
    if (whole_left >= whole_right) {
      add_span(&extremes, index, level, left, right, detail);
      return extremes;
    }
    add_span(&extremes, index, level, left, whole_left * size, detail);
    add_span(&extremes, index, level, whole_right * size, right, detail);
    left = whole_left;
    right = whole_right;
  }
}

TmExtremes tm_gc_index_extremes(const TmGcIndex *index, guint32 first, guint32 end)
{
  return gather(index, first, end, TM_COLUMNS_FULL);
}

guint32 tm_gc_index_highest(const TmGcIndex *index, guint32 first, guint32 end, TmSeries series)
{
  float highest = tm_gc_index_extremes(index, first, end).high[series];
  if (!(highest >= 0))
    return TM_NONE;
  while (end - first > 1) {
    guint32 middle = first + (end - first) / 2;
    if (tm_gc_index_extremes(index, first, middle).high[series] == highest)
      end = middle;
    else
      first = middle;
  }
  return tm_gc_index_row(index, first);
}

/* Gallops before it halves, since the answer is usually near `first`. */
guint32 tm_gc_index_find(const TmGcIndex *index, const double *xs, guint32 first, double x)
{
  gsize low = first;
  gsize high = first;
  for (gsize step = 4; high < index->length && tm_row_x(xs, tm_gc_index_row(index, high)) < x;
       step *= 4) {
    low = high + 1;
    high += step;
  }
  high = MIN(high, index->length);
  while (low < high) {
    gsize middle = (low + high) / 2;
    if (tm_row_x(xs, tm_gc_index_row(index, middle)) < x)
      low = middle + 1;
    else
      high = middle;
  }
  return (guint32)high;
}

TmExtremes tm_gc_index_extremes_between(const TmGcIndex *index, const double *xs, TmInterval range,
                                        guint32 *count)
{
  guint32 first = tm_gc_index_find(index, xs, 0, range.start);
  guint32 end = tm_gc_index_find(index, xs, first, nextafter(range.end, INFINITY));
  if (count)
    *count = end - first;
  return tm_gc_index_extremes(index, first, end);
}

static double leaf_x(const TmGcIndex *index, const double *xs, gsize leaf)
{
  const TmPagedArray *leaves =
      xs == index->plotted->starts ? &index->leaf_starts : &index->leaf_numbers;
  return *(const double *)tm_paged_array_at(leaves, leaf);
}

/* Where a column ends. If a whole leaf fits in a pixel there, the column takes all of it: then
 * nothing but nodes is read, and reading GCs is mostly waiting for memory. */
static guint32 find_column_end(const TmGcIndex *index, const double *xs, guint32 first, double edge,
                               double pixel)
{
  gsize n_leaves = index->length / LEAF;
  gsize leaf = first / LEAF;
  for (gsize step = 64; step > 0; step /= 8)
    while (leaf + step < n_leaves && leaf_x(index, xs, leaf + step) < edge)
      leaf += step;
  if (leaf + 1 < n_leaves && leaf_x(index, xs, leaf + 1) - leaf_x(index, xs, leaf) < pixel)
    return (guint32)(leaf + 1) * LEAF;
  return tm_gc_index_find(index, xs, MAX(first + 1, leaf * LEAF), edge);
}

/* The lowest nodes that the columns on either side of a position read. They are too many for the
 * processor's cache. */
static void prefetch_nodes(const TmGcIndex *index, guint32 position)
{
  gsize first = position / LEAF / FAN * FAN;
  for (gsize i = first; i < MIN(first + FAN, index->levels[0].length); i++)
    __builtin_prefetch(tm_paged_array_at(&index->levels[0], i));
}

GArray *tm_gc_index_columns(const TmGcIndex *index, const double *xs, const TmAxis *axis,
                            TmColumnsDetail detail)
{
  GArray *columns = g_array_new(FALSE, FALSE, sizeof(TmPixelColumn));
  double pixel = (axis->max - axis->min) / (axis->max_px - axis->min_px);
  guint32 first = tm_gc_index_find(index, xs, 0, axis->min);
  guint32 last_end = tm_gc_index_find(index, xs, first, nextafter(axis->max, INFINITY));
  while (first < last_end) {
    TmPixelColumn column = {.first = first, .end = last_end, .width = 1};
    gboolean starts_leaf = first % LEAF == 0 && first / LEAF < index->length / LEAF;
    double x =
        starts_leaf ? leaf_x(index, xs, first / LEAF) : tm_row_x(xs, tm_gc_index_row(index, first));
    column.x = floor(tm_axis_to_pixel(axis, x));
    column.x = MIN(column.x, axis->max_px - 1);
    if (column.x < axis->max_px - 1)
      column.end = find_column_end(index, xs, first, tm_axis_to_value(axis, column.x + 1), pixel);
    column.end = MIN(column.end, last_end);
    g_array_append_val(columns, column);
    first = column.end;
  }
  for (guint i = 0; i < columns->len; i++) {
    TmPixelColumn *column = &g_array_index(columns, TmPixelColumn, i);
    if (i + 2 < columns->len)
      prefetch_nodes(index, column[2].end);
    column->extremes = gather(index, column->first, column->end, detail);
  }
  return columns;
}
