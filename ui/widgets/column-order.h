/* Headings that sort, for a GtkColumnView whose rows are put in order elsewhere. The first column
 * holds names, and the others figures. */
#pragma once

#include <gtk/gtk.h>

/* Borrowed. */
GtkColumnViewColumn *tm_column_at(GtkColumnView *view, guint index);

/* Call once it has all its columns. The view's sorter then tells of each change of order. */
void tm_column_order_attach(GtkColumnView *view);

/* The index of the column that sorts. `reversed` tells a second click from a first. */
guint tm_column_order_read(GtkColumnView *view, gboolean *reversed);

/* Does what a click on that heading does. */
void tm_column_order_choose(GtkColumnView *view, guint index);

/* Moves every title but the first to the end of its column. */
void tm_column_align_titles(GtkColumnView *view);
