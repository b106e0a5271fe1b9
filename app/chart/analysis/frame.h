/* What the charts of one or two series share: colours, marks, a legend and room for axes. */
#pragma once

#include "chart/axis.h"

TmColor tm_frame_color(const TmTheme *theme, guint series);

/* The first series is hollow and the second solid, so that they differ without colour too. */
void tm_paint_frame_bar(TmPainter *painter, TmRect bar, guint series);

/* Draws the caption and the legend above the plot, and returns the plot. */
TmRect tm_paint_frame(TmPainter *painter, TmRect area, const char *caption,
                      const char *const *labels, guint n_series);
