/* The keys for the window's actions, and the sheet that lists them. */
#pragma once

#include <gtk/gtk.h>

/* A focused widget gets each key first, so that Ctrl+V and Ctrl+Z still edit text. */
void tm_shortcuts_install(GtkWidget *window);
void tm_shortcuts_present(GtkWidget *window);
