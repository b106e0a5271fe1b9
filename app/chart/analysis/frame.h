/* What the charts of one or two series share: colours, marks, a legend and room for axes. */
#pragma once

#include "chart/axis.h"

/* Base and neutral bars are hollow, so that two series differ without colour too. */
void tm_paint_frame_bar(TmPainter *painter, TmRect bar, TmColorRole role);

/* Draws the caption and the legend above the plot, and returns the plot. */
TmRect tm_paint_frame(TmPainter *painter, TmRect area, const char *caption,
                      const char *const *labels, const TmColorRole *roles, guint n_series);
