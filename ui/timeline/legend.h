/* A toggle button for each series that the chart's session has. */
#pragma once

#include "ui/timeline/timeline-chart.h"

/* Fills `box`, and keeps it in step with the chart. */
void tm_legend_attach(GtkFlowBox *box, TmTimelineChart *chart);
