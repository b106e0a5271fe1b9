#pragma once

#include <gtk/gtk.h>

/* Binds the page's keys to its "methods.*" actions, wherever in the window the keyboard is. */
void tm_methods_keys_install(GtkWidget *page);
