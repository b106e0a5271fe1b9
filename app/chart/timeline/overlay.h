/* What the window adds to a frame: the selected range, and what is chosen or pointed at. */
#pragma once

#include "chart/timeline/frame.h"

/* `range` is on the x axis. */
void tm_paint_selection(const TmTimelineFrame *frame, TmPainter *painter, TmInterval range);

/* Goes beneath the frame, so paint it first. */
void tm_paint_highlight(const TmTimelineFrame *frame, TmPainter *painter, TmFocus focus,
                        TmColor color);

/* A line through the tracks, and what each reads there. Goes over the frame. */
void tm_paint_cursor(const TmTimelineFrame *frame, TmPainter *painter, TmFocus focus);
