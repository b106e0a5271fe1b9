/* The GCs of all compared runs on one timeline, each from its own start. */
#pragma once

#include "analysis/comparison/comparison.h"
#include "chart/painter.h"

/* Whether the runs have GCs, and share a clock and a way of timing them. */
gboolean tm_overlay_chart_is_possible(const TmComparison *comparison);

void tm_overlay_chart_draw(TmPainter *painter, TmRect area, const TmComparison *comparison);

/* For a screen reader. */
char *tm_overlay_chart_describe(const TmComparison *comparison);
