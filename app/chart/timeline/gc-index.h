/* Level of detail: a run of GCs that can give the extremes of any part of itself in
 * logarithmic time, so that a pixel column costs about the same however much it covers. */
#pragma once

#include "chart/axis.h"
#include "chart/timeline/paged-array.h"
#include "chart/timeline/series.h"

typedef struct {
  guint32 tallest, tallest_major; /* rows; TM_NONE where no bar has a height */
  float height, major_height;     /* of those two */

  float high[TM_N_FIGURES]; /* by series; negative where there is no value */
  float low[TM_N_SIZES];    /* by series less TM_N_TIMES */
  guint32 has_short_wall;   /* some GC's wall time is below its mark time */
} TmExtremes;

extern const TmExtremes TM_NO_EXTREMES;
void tm_extremes_merge(TmExtremes *extremes, const TmExtremes *other);

/* The figures that an index covers. Everything is borrowed from the session. */
typedef struct {
  const TmGc *rows;
  const double *starts, *numbers;
  const double *values[TM_N_SERIES]; /* NULL for a series that is hidden or missing */
  const double *bar;                 /* likewise */
  const double *marks; /* to hold wall times against; NULL where they cannot be below them */
  TmSeriesSet tracked; /* the series whose extremes are kept */
} TmPlotted;

/* The taller of the bar and the phases stacked in it; NAN where the GC has neither. */
double tm_plotted_height(const TmPlotted *plotted, guint32 row);

#define TM_GC_INDEX_MAX_LEVELS 11

/* A GC, at its position in an index. */
typedef struct {
  guint32 row;
  float height; /* a major's is negated */
} TmIndexedGc;

typedef struct {
  const TmPlotted *plotted;
  guint32 length;
  TmPagedArray gcs;                            /* TmIndexedGc, by rising row */
  TmPagedArray levels[TM_GC_INDEX_MAX_LEVELS]; /* TmExtremes */
  TmPagedArray leaf_starts, leaf_numbers;      /* double: of the first GC under each lowest node */
} TmGcIndex;

/* Starts with those rows of `older` that lie before `n_rows`, sharing its memory. `older` may be
 * NULL; otherwise it must plot the same series. */
void tm_gc_index_init(TmGcIndex *index, const TmPlotted *plotted, const TmGcIndex *older,
                      guint32 n_rows);
void tm_gc_index_clear(TmGcIndex *index);

/* `row` must come after all that are there. */
void tm_gc_index_append(TmGcIndex *index, guint32 row);

/* Reads a row's figures again, if it is in the index. */
void tm_gc_index_reread(TmGcIndex *index, guint32 row);

static inline guint32 tm_gc_index_row(const TmGcIndex *index, gsize position)
{
  return ((const TmIndexedGc *)tm_paged_array_at(&index->gcs, position))->row;
}

/* TM_NONE if the row is not there. */
guint32 tm_gc_index_position(const TmGcIndex *index, guint32 row);

/* Of the positions from `first` up to, but not including, `end`. */
TmExtremes tm_gc_index_extremes(const TmGcIndex *index, guint32 first, guint32 end);

/* The row, among those positions, with the highest value of a tracked series; or TM_NONE. */
guint32 tm_gc_index_highest(const TmGcIndex *index, guint32 first, guint32 end, TmSeries series);

/* `xs` gives each row's place on the x axis, and never falls along an index. NULL counts rows. */
static inline double tm_row_x(const double *xs, guint32 row)
{
  return xs ? xs[row] : row + 1.0;
}

/* The first position from `first` on that lies at or after `x`; the length if none does. */
guint32 tm_gc_index_find(const TmGcIndex *index, const double *xs, guint32 first, double x);

/* Of the GCs in a range of the x axis, ends included. `count` may be NULL. */
TmExtremes tm_gc_index_extremes_between(const TmGcIndex *index, const double *xs, TmInterval range,
                                        guint32 *count);

typedef struct {
  double x, width;    /* pixels; the width is for whoever draws it to set */
  guint32 first, end; /* positions in the index */
  TmExtremes extremes;
} TmPixelColumn;

typedef enum {
  TM_COLUMNS_BARS, /* may leave out all but the tallest */
  TM_COLUMNS_FULL,
} TmColumnsDetail;

/* A TmPixelColumn for each pixel of the axis that has GCs, from left to right. Where they
 * are crowded, a GC may be counted in the pixel before its own. */
GArray *tm_gc_index_columns(const TmGcIndex *index, const double *xs, const TmAxis *axis,
                            TmColumnsDetail detail);
