/* What one view of a memory chart stacks, and what it says of a time or a heap snapshot. */
#pragma once

#include "chart/memory/memory-chart.h"

typedef struct {
  const char *title;
  TmColorRole role;
  gsize offset; /* of its figure, in TmMemoryParts */
} TmMemoryBand;

typedef struct {
  TmMemoryView view;
  TmUnit unit;
  TmMemoryBand bands[TM_N_MEMORY_PARTS]; /* from the bottom; only those that the chart has */
  guint length;
  gboolean counts_once; /* it has a line for the sum with each shared page counted once */
} TmMemoryBands;

TmMemoryBands tm_memory_bands(const TmMemoryChart *chart, TmMemoryView view);

static inline double tm_memory_band_value(const TmMemoryBand *band, const TmMemoryParts *parts)
{
  return G_STRUCT_MEMBER(double, parts, band->offset);
}

/* The height of the stack; NAN where it has nothing. */
double tm_memory_bands_total(const TmMemoryBands *bands, const TmMemoryParts *parts);

const char *tm_memory_counted_once_title(void);

static inline const TmMemoryParts *tm_memory_chart_point(const TmMemoryChart *chart, guint index)
{
  return &g_array_index(chart->points, TmMemoryParts, index);
}

/* The index of the nearest point. There must be one. */
guint tm_memory_chart_nearest(const TmMemoryChart *chart, double time);

/* NULL unless the chart has that heap snapshot. */
const TmMemoryMark *tm_memory_chart_mark(const TmMemoryChart *chart, guint32 row);

/* TmCardLines for the hovered heap snapshot, or else the cursor. It may be empty. */
GArray *tm_memory_chart_card(const TmMemoryChart *chart, const TmMemoryChartState *state);

static inline TmUnit tm_memory_chart_time_unit(const TmMemoryChart *chart)
{
  return chart->clock == TM_CLOCK_ORDER ? TM_UNIT_COUNT : TM_UNIT_INSTANT;
}

TmAxis tm_memory_chart_x_axis(const TmMemoryChart *chart, TmRect inner);

/* Marks stand on the top edge of the plot. */
#define TM_MEMORY_MARK_SIZE 10
