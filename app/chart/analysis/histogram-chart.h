#pragma once

#include "analysis/histogram.h"
#include "chart/painter.h"

void tm_histogram_chart_draw(TmPainter *painter, TmRect area, const TmHistogramChart *chart);

/* Every bin in use with its counts, for a screen reader. */
char *tm_histogram_chart_describe(const TmHistogramChart *chart);
