/* Scrolls a column view. Positions past its end are ignored. */
#pragma once

#include <gtk/gtk.h>

GtkWidget *tm_column_view_get_list(GtkColumnView *view);
void tm_column_view_scroll_to(GtkColumnView *view, guint position);

/* Shows a row and a few after it, even if they have only just been added. */
void tm_column_view_reveal(GtkColumnView *view, guint position);
