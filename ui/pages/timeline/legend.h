/* A toggle button for each series that the chart's session has, wrapping as text does. */
#pragma once

#include "ui/pages/timeline/timeline-chart.h"

#define TM_TYPE_LEGEND (tm_legend_get_type())
G_DECLARE_FINAL_TYPE(TmLegend, tm_legend, TM, LEGEND, GtkWidget)

/* The chart is borrowed, and must live as long as the legend's buttons can be pressed. */
void tm_legend_set_chart(TmLegend *self, TmTimelineChart *chart);
