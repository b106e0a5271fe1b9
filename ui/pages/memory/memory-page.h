#pragma once

#include "ui/widgets/workspace.h"

GtkWidget *tm_memory_page_new(TmWorkspace *workspace);
