/* The charts as export formats. They join two layers, so only a front end can list them. */
#pragma once

#include "export/export.h"

extern const TmExportFormat TM_CHART_FORMATS[];

TmChartWriter tm_write_report_chart;
