/* What the rows of processes and of hosts share. */
#pragma once

#include "chart/timeline/tracks/band-painter.h"

/* Lanes are many, so each is drawn at a coarser step than other tracks. In pixels. */
#define TM_LANE_COLUMN_WIDTH 3

typedef struct {
  const char *name;
  const TmGcIndex *index;
  const GArray *shades;    /* TmShade */
  const TmStateBand *band; /* NULL for none */
} TmLaneContent;

/* The share of the frame's height for the rows of hosts, or for those of processes. */
double tm_lanes_share(const TmTimelineFrame *frame, gboolean of_hosts);

/* For `total` rows in that share of the frame's height, whose names need `gutter` pixels. */
TmTrackSize tm_lanes_measure(const TmTimelineFrame *frame, const TmPainter *painter, guint total,
                             double share, double gutter);

/* Where a row lies, counting from the first in view. */
TmRect tm_lane_room(const TmTrack *track, guint row_in_view);

/* The row at a height, counting from the first of all; TM_NONE below the last. */
guint32 tm_lane_at(const TmTrack *track, double y);

/* NULL unless the collection state is shown. */
const TmStateBand *tm_lane_band(const TmTimeline *timeline, guint32 process);

void tm_paint_lane(TmBandPainter *bands, const TmLaneContent *lane, TmRect room);
