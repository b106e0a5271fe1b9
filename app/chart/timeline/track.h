/* Level of detail: a run of collections that can give the extremes of any part of itself in
 * logarithmic time, so that a pixel column costs about the same however much it covers. */
#pragma once

#include "chart/axis.h"
#include "chart/timeline/series.h"

typedef struct {
  guint32 tallest, tallest_major; /* rows; TM_NONE where no bar has a height */
  float height, major_height;     /* of those two */

  float low[TM_N_TRACKED], high[TM_N_TRACKED]; /* low > high where there is no value */
} TmExtremes;

extern const TmExtremes TM_NO_EXTREMES;
void tm_extremes_merge(TmExtremes *extremes, const TmExtremes *other);

/* The figures that a track covers. Everything is borrowed from the session. */
typedef struct {
  const TmGc *rows;
  const double *starts, *numbers;
  const double *values[TM_N_SERIES]; /* NULL for a series that is hidden or missing */
  const double *bar;                 /* likewise */
} TmPlotted;

/* The taller of the bar and the phases stacked in it; NAN where the collection has neither. */
double tm_plotted_height(const TmPlotted *plotted, guint32 row);

#define TM_TRACK_MAX_LEVELS 12

typedef struct {
  const TmPlotted *plotted;
  guint32 *rows; /* rising */
  guint32 length;
  float *heights; /* by position; a major's is negated */
  TmExtremes *levels[TM_TRACK_MAX_LEVELS];
  double *leaf_starts, *leaf_numbers; /* of the first collection under each lowest node */
} TmTrack;

/* Takes `rows` over. */
void tm_track_init(TmTrack *track, const TmPlotted *plotted, guint32 *rows, guint32 length);
void tm_track_clear(TmTrack *track);

/* Of the positions from `first` up to, but not including, `end`. */
TmExtremes tm_track_extremes(const TmTrack *track, guint32 first, guint32 end);

/* `xs` gives each row's place on the x axis, and never falls along a track. NULL counts rows. */
static inline double tm_row_x(const double *xs, guint32 row)
{
  return xs ? xs[row] : row + 1.0;
}

/* The first position from `first` on that lies at or after `x`; the length if none does. */
guint32 tm_track_find(const TmTrack *track, const double *xs, guint32 first, double x);

/* Of the collections in a range of the x axis, ends included. `count` may be NULL. */
TmExtremes tm_track_extremes_between(const TmTrack *track, const double *xs, TmInterval range,
                                     guint32 *count);

typedef struct {
  double x, width;    /* pixels; the width is for whoever draws it to set */
  guint32 first, end; /* positions in the track */
  TmExtremes extremes;
} TmPixelColumn;

typedef enum {
  TM_COLUMNS_BARS, /* may leave out `low` and `high` */
  TM_COLUMNS_FULL,
} TmColumnsDetail;

/* A TmPixelColumn for each pixel of the axis that has collections, from left to right. Where they
 * are crowded, a collection may be counted in the pixel before its own. */
GArray *tm_track_columns(const TmTrack *track, const double *xs, const TmAxis *axis,
                         TmColumnsDetail detail);
