#pragma once

#include "ui/widgets/workspace.h"

/* Two drop-downs that set the workspace's process and thread. Each shows only where there is a
 * choice to make. */
GtkWidget *tm_thread_chooser_new(TmWorkspace *workspace);
