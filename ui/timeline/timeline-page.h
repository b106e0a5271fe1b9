#pragma once

#include "ui/workspace.h"

GtkWidget *tm_timeline_page_new(TmWorkspace *workspace);
