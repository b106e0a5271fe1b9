/* What the window draws over a frame: the selected range, the chosen collection and details. */
#pragma once

#include "chart/timeline/frame.h"

/* `range` is on the x axis. */
void tm_paint_selection(const TmTimelineFrame *frame, TmPainter *painter, TmInterval range);

/* Goes beneath the frame, so paint it first. */
void tm_paint_highlight(const TmTimelineFrame *frame, TmPainter *painter, guint32 row,
                        TmColor color);

/* A card beside the pointer about what lies under it, if anything does. */
void tm_paint_hover_card(const TmTimelineFrame *frame, TmPainter *painter, const TmTimelineHit *hit,
                         double x, double y);
