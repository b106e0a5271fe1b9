/* The stacked chart of memory, with its pointer and keys. It follows the session by itself. */
#pragma once

#include "ui/widgets/workspace.h"

/* Signal: "snapshot-chosen" (guint row), on a click on a heap snapshot's mark. */
#define TM_TYPE_MEMORY_PLOT (tm_memory_plot_get_type())
G_DECLARE_FINAL_TYPE(TmMemoryPlot, tm_memory_plot, TM, MEMORY_PLOT, GtkWidget)

/* Returns the drop-down that chooses what is stacked, for the caller to place. It shows only where
 * there is a choice. The page keeps `workspace` alive. */
GtkWidget *tm_memory_plot_follow(TmMemoryPlot *self, TmWorkspace *workspace);

/* Makes the marks of these heap snapshots stand out. Either may be TM_NONE. */
void tm_memory_plot_mark(TmMemoryPlot *self, guint32 older, guint32 newer);
