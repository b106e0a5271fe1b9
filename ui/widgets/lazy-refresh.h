/* A list view keeps widgets for some 200 rows, most of them out of sight. Those can wait for their
 * content, which only a screen reader sees, so that a jump or a new order stays quick. */
#pragma once

#include <gtk/gtk.h>

typedef void TmRefreshFunc(GtkWidget *widget);

/* Calls `refresh` now if the widget is mapped, and otherwise when the main loop is idle. */
void tm_lazy_refresh(GtkWidget *widget, TmRefreshFunc *refresh);

/* Makes a waiting call now. For when the widget is mapped. */
void tm_lazy_refresh_flush(GtkWidget *widget);

/* Drops a waiting call. Needed before the widget, or what it shows, goes. */
void tm_lazy_refresh_cancel(GtkWidget *widget);
