/* The objects allocated, alive or growing in the range, as a table or as a flame graph. */
#pragma once

#include "ui/widgets/workspace.h"

#define TM_TYPE_OBJECTS_VIEW (tm_objects_view_get_type())
G_DECLARE_FINAL_TYPE(TmObjectsView, tm_objects_view, TM, OBJECTS_VIEW, GtkBox)

/* The page keeps `workspace` alive. */
void tm_objects_view_follow(TmObjectsView *self, TmWorkspace *workspace);

void tm_objects_view_set_flame(TmObjectsView *self, gboolean as_flame);
