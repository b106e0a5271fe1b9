#pragma once

#include "ui/widgets/workspace.h"

GtkWidget *tm_collections_page_new(TmWorkspace *workspace);
