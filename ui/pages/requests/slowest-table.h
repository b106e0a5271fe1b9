/* The slowest requests of one label. */
#pragma once

#include "chart/latency/plot.h"

#include <adwaita.h>

/* Signals: "request-chosen" (guint row), and "request-activated" () on Enter or a double click. */
#define TM_TYPE_SLOWEST_TABLE (tm_slowest_table_get_type())
G_DECLARE_FINAL_TYPE(TmSlowestTable, tm_slowest_table, TM, SLOWEST_TABLE, AdwBin)

/* `plot` is borrowed until the next call, and may be NULL. `rank` is that of the chosen request, or
 * TM_NONE; `reveal` scrolls to it, or to the top. */
void tm_slowest_table_show(TmSlowestTable *self, const TmLatencyPlot *plot, guint rank,
                           gboolean reveal);
