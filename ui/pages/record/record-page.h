/* What to run, the global collection flags, and how the run is going. */
#pragma once

#include "ui/widgets/workspace.h"

GtkWidget *tm_record_page_new(TmWorkspace *workspace);
