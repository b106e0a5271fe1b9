#pragma once

#include "ui/workspace.h"

GtkWidget *tm_collections_page_new(TmWorkspace *workspace);
