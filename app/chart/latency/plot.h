/* The latency of one label's requests over time. Making a plot takes linear time, and suits a
 * worker; painting and pointing cost no more for a million requests than for a screenful. */
#pragma once

#include "analysis/latency/groups.h"
#include "chart/axis.h"

typedef struct {
  float x, y;   /* 0 to 1, from the bottom left */
  guint32 row;  /* of TM_SLICE_REQUEST, as are all rows here */
  guint8 state; /* the TmThreadState that it spent most time in */
} TmLatencyPoint;

typedef struct {
  TmRequestGroups *groups; /* a reference */
  const TmRequestGroup *group;
  TmAxis x, y;    /* onto 0 to 1 */
  GArray *points; /* TmLatencyPoint, slowest first. Of requests that coincide, only the slowest */
} TmLatencyPlot;

/* The group must have rows. A plot never changes, so any thread may hold a reference. */
TmLatencyPlot *tm_latency_plot_new(TmRequestGroups *groups, const TmRequestGroup *group);
TmLatencyPlot *tm_latency_plot_ref(TmLatencyPlot *plot);
void tm_latency_plot_unref(TmLatencyPlot *plot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmLatencyPlot, tm_latency_plot_unref)

/* The figures of one of its requests. */
TmRequestMean tm_latency_plot_figures(const TmLatencyPlot *plot, guint32 row);

typedef enum {
  TM_STEP_EARLIER,
  TM_STEP_LATER,
  TM_STEP_FIRST,
  TM_STEP_LAST,
  TM_STEP_SLOWER,
  TM_STEP_FASTER,
  TM_STEP_SLOWEST,
} TmPlotStep;

/* The row that a step from `row` leads to; `row` itself at an end. From a row that is not in the
 * plot, such as TM_NONE, a step in time starts at an end, and one in latency at the slowest. */
guint32 tm_latency_plot_step(const TmLatencyPlot *plot, guint32 row, TmPlotStep step);

/* How many requests are slower; TM_NONE for a row that is not in the plot. */
guint tm_latency_plot_rank(const TmLatencyPlot *plot, guint32 row);

/* The row of the point nearest to a pixel, or TM_NONE if none is near. `inner` is what
 * tm_latency_plot_paint() returned. */
guint32 tm_latency_plot_find(const TmLatencyPlot *plot, TmRect inner, double x, double y);

/* For a screen reader. Here and below, a request must be in the plot, or TM_NONE. */
char *tm_latency_plot_describe(const TmLatencyPlot *plot, guint32 chosen);

/* Rings `chosen`, and gives `hovered` a card. Returns the area within the axes. */
TmRect tm_latency_plot_paint(const TmLatencyPlot *plot, TmPainter *painter, TmRect area,
                             guint32 chosen, guint32 hovered);
