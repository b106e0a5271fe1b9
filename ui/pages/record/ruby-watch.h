/* Lists the running Rubies on a worker thread, again and again while a widget is on screen. */
#pragma once

#include <gtk/gtk.h>

/* `rubies` holds TmRunningRuby items, and is borrowed. */
typedef void TmRubiesListed(gpointer widget, GPtrArray *rubies);

void tm_watch_rubies(GtkWidget *widget, TmRubiesListed *listed);

/* Lists them without waiting for the next turn. */
void tm_watch_rubies_now(GtkWidget *widget);
