#pragma once

#include "ui/widgets/workspace.h"

GtkWidget *tm_methods_page_new(TmWorkspace *workspace);
