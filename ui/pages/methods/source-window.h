#pragma once

#include "core/session.h"

#include <gtk/gtk.h>

/* Shows the source around a method's first line. The method must have a file. */
void tm_source_window_present(GtkWindow *parent, TmSession *session, guint32 method);
