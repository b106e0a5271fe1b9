/* The latency plot, with the pointer and the keys that choose a request in it. */
#pragma once

#include "chart/latency/plot.h"

#include <gtk/gtk.h>

/* Signals: "request-chosen" (guint row), which is TM_NONE after Escape, and "request-activated" ()
 * on Enter or a double click. */
#define TM_TYPE_PLOT_VIEW (tm_plot_view_get_type())
G_DECLARE_FINAL_TYPE(TmPlotView, tm_plot_view, TM, PLOT_VIEW, GtkWidget)

/* `plot` is borrowed until the next call, and may be NULL. `chosen` is in it, or TM_NONE. */
void tm_plot_view_show(TmPlotView *self, const TmLatencyPlot *plot, guint32 chosen);
