/* Chooses the label whose requests the page shows. It is empty where there are no requests. */
#pragma once

#include "ui/widgets/workspace.h"

GtkWidget *tm_request_chooser_new(TmWorkspace *workspace);
