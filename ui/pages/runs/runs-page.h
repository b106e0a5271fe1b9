/* The history of runs: opening, naming, comparing and deleting them. */
#pragma once

#include "ui/widgets/workspace.h"

GtkWidget *tm_runs_page_new(TmWorkspace *workspace);
