/* What a session is, where it came from, and what its reader has to say about it. */
#pragma once

#include "ui/widgets/workspace.h"

void tm_details_present(GtkWidget *owner, TmWorkspace *workspace);

/* Code in a box, above a button that copies it. */
GtkWidget *tm_snippet_new(TmWorkspace *workspace, const char *code);
