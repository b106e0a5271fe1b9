/* The parts of tm_timeline_frame_paint(). */
#pragma once

#include "chart/timeline/frame.h"

double tm_panel_title_height(const TmPainter *painter);

/* Draws the line above a panel, with a `remark` (or NULL) at its right. Returns the room left. */
TmRect tm_paint_panel_title(const TmTimelineFrame *frame, TmPainter *painter, TmRect panel,
                            const char *title, const char *remark);

void tm_paint_times_panel(const TmTimelineFrame *frame, TmPainter *painter);
void tm_paint_memory_panels(const TmTimelineFrame *frame, TmPainter *painter);
void tm_paint_lanes_panel(const TmTimelineFrame *frame, TmPainter *painter);
