/* View Source, for the lines that made objects. */
#pragma once

#include "ui/widgets/workspace.h"

/* At one of the session's locations, with the figures of all threads. */
void tm_view_location(GtkWidget *widget, TmWorkspace *workspace, TmSession *session,
                      guint32 location);

/* For a line that the workspace's session may not know, as it does not a heap dump's. */
void tm_view_file_line(GtkWidget *widget, TmWorkspace *workspace, const char *file, guint32 line);
