/* The pointer and the keys with which a chart selects the workspace's range. */
#pragma once

#include "chart/axis.h"
#include "ui/widgets/workspace.h"

/* Gives the chart's time axis; FALSE while it has none. */
typedef gboolean TmGetAxis(gpointer owner, TmAxis *axis);

/* `owner` must keep the workspace alive, and last as long as `canvas`. */
void tm_range_input_attach(GtkWidget *canvas, TmWorkspace *workspace, TmGetAxis *get_axis,
                           gpointer owner);
