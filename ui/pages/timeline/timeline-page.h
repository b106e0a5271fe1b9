#pragma once

#include "ui/widgets/workspace.h"

GtkWidget *tm_timeline_page_new(TmWorkspace *workspace);
