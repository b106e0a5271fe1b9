/* What the stacked track and the lanes share: a scale of time, with its captions and markers. */
#pragma once

#include "chart/timeline/frame.h"

/* The longest bar must catch the eye, however crowded its neighbours make it. */
#define TM_LEAST_TALLEST_WIDTH 3

typedef struct {
  const TmTrack *track;
  const TmTimelineFrame *frame;
  const TmTimeline *timeline;
  const TmGcBars *bars;
  TmSeries series; /* of a lane; TM_N_SERIES where they are stacked */
  TmAxis y;
} TmTimePlot;

TmTimePlot tm_time_plot(const TmTrack *track, const TmTimelineFrame *frame,
                        const TmPainter *painter);

/* In whole pixels, and at least one. */
double tm_time_plot_height(const TmTimePlot *plot, double seconds);

/* Whether most bars stand for several GCs. */
gboolean tm_time_plot_is_crowded(const TmTimePlot *plot);

/* `longest` is the row of the longest GC in view, or TM_NONE. */
void tm_time_plot_paint_title(const TmTimePlot *plot, TmPainter *painter, const char *title,
                              guint32 longest);

/* The y axis; or, returning FALSE, the reason that there is nothing to draw. */
gboolean tm_time_plot_paint_ground(const TmTimePlot *plot, TmPainter *painter);

typedef struct {
  const TmStall *stall;
  double x, width;
} TmPlacedStall;

/* A GC's TmPlacedStalls in view, each where its time of `series` lies. Of those that share a pixel,
 * it is the longest. */
GArray *tm_time_plot_stalls(const TmTimePlot *plot, guint32 row, TmSeries series);

/* Each opened GC: a pale box as wide as its span, around its stalls and a caption. */
typedef void TmStallPainter(const TmTimePlot *plot, TmPainter *painter, guint32 row);
void tm_time_plot_paint_opened(const TmTimePlot *plot, TmPainter *painter,
                               TmStallPainter *paint_stalls);

void tm_time_plot_paint_majors(const TmTimePlot *plot, TmPainter *painter);

/* On the GCs whose wall time is below their mark time. The title's line explains them. */
void tm_time_plot_paint_asterisks(const TmTimePlot *plot, TmPainter *painter);

/* For a TmTrackKind. */
void tm_time_track_highlight(const TmTrack *track, const TmTimelineFrame *frame, TmPainter *painter,
                             TmFocus focus, TmColor color);
void tm_time_track_read_out(const TmTrack *track, const TmTimelineFrame *frame, TmPainter *painter,
                            TmFocus focus);
