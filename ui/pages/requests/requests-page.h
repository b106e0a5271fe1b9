#pragma once

#include "ui/widgets/workspace.h"

GtkWidget *tm_requests_page_new(TmWorkspace *workspace);
