/* One picture of a timeline: where everything lies at one size and zoom. */
#pragma once

#include "chart/timeline/timeline.h"

typedef struct {
  TmInterval range; /* on the x axis */
  gboolean by_number;
  gboolean logarithmic;
  guint first_lane;   /* where not all fit */
  double lanes_share; /* the most of the height that lanes may take */
  guint32 chosen;     /* a row, or TM_NONE; the heap shown is that of its process */
} TmTimelineView;

typedef struct {
  TmTimeline *timeline;
  TmTimelineView view;
  TmRect area;
  /* A panel that is not shown has no height. Each has a line for its title above it. */
  TmRect times, heap, rss, lanes;
  TmRect panels; /* from the top of the first to the bottom of the last */
  TmAxis x, y;
  const double *xs;

  GArray *columns;     /* TmPixelColumn: the bars */
  TmExtremes extremes; /* of all bars */
  double bar_width;    /* of a bar that has room */
  GArray *opened;      /* the rows (guint32) that are wide enough to show their stalls */

  const TmLane *heap_lane;
  guint n_lanes; /* from view.first_lane on */
  double lane_height;
} TmTimelineFrame;

TmTimelineFrame *tm_timeline_frame_new(TmTimeline *timeline, const TmTimelineView *view,
                                       TmPainter *painter, TmRect area);
void tm_timeline_frame_free(TmTimelineFrame *frame);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmTimelineFrame, tm_timeline_frame_free)

void tm_timeline_frame_paint(const TmTimelineFrame *frame, TmPainter *painter);

gboolean tm_timeline_frame_is_opened(const TmTimelineFrame *frame, guint32 row);

/* The pixels that a collection covers, from side to side. */
TmInterval tm_timeline_frame_place(const TmTimelineFrame *frame, guint32 row);

typedef struct {
  guint32 row;        /* the collection, or TM_NONE */
  guint32 n_merged;   /* how many share its bar, of which it is the tallest */
  guint32 stall;      /* among the collection's, from 0; or TM_NONE */
  const TmLane *lane; /* or NULL */
} TmTimelineHit;

TmTimelineHit tm_timeline_frame_hit(const TmTimelineFrame *frame, double x, double y);
