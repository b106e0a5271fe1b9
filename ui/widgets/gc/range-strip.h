/* A small timeline of the whole session, which shows and sets the range. */
#pragma once

#include "ui/widgets/workspace.h"

/* It hides itself while the session has no axis, so show and hide a parent of it instead. */
GtkWidget *tm_range_strip_new(TmWorkspace *workspace);
