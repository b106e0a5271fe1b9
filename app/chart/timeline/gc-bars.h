/* Where GCs lie along one frame's x axis. Every track that draws them shares this, and lines up. */
#pragma once

#include "chart/timeline/timeline.h"

/* Right of the axis. The last bar may reach into it. */
#define TM_TIMELINE_MARGIN 16

typedef struct {
  const TmTimeline *timeline; /* borrowed */
  TmAxis x;
  const double *xs;
  GArray *columns;     /* TmPixelColumn */
  TmExtremes extremes; /* of them all */
  double width;        /* of a bar that has room */
  GArray *opened; /* the rows (guint32) that are wide enough to show their stalls, by their claim to
                     a caption */
  TmInterval durations; /* the shortest and the longest that are stacked, or NAN */
} TmGcBars;

/* `chosen` is a row, or TM_NONE. */
void tm_gc_bars_init(TmGcBars *bars, const TmTimeline *timeline, const TmAxis *x,
                     gboolean by_number, guint32 chosen);
void tm_gc_bars_clear(TmGcBars *bars);

gboolean tm_gc_bars_is_opened(const TmGcBars *bars, guint32 row);

/* The pixels that a GC covers, from side to side. */
TmInterval tm_gc_bars_place(const TmGcBars *bars, guint32 row);

/* The pixel in the middle of that; NAN for a GC that is out of view or not on the chart. */
double tm_gc_bars_middle(const TmGcBars *bars, guint32 row);

/* Whether a series has a time for each stall, and which; NAN where it has none. */
gboolean tm_series_has_stalls(TmSeries series);
double tm_stall_time(const TmStall *stall, TmSeries series);

/* The shortest and the longest time that a lane draws, or NAN. */
TmInterval tm_gc_bars_durations(const TmGcBars *bars, TmSeries series);

/* A y axis for durations, which leaves room at the top of `plot` for markers and labels. */
TmAxis tm_gc_bars_scale(const TmGcBars *bars, const TmPainter *painter, TmRect plot,
                        TmInterval durations, gboolean logarithmic);
