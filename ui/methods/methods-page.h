#pragma once

#include "ui/workspace.h"

GtkWidget *tm_methods_page_new(TmWorkspace *workspace);
