/* Copies a table's selected rows as tab-separated text, under their column titles. */
#pragma once

#include <gtk/gtk.h>

/* The text of one cell, newly allocated. `item` comes from the view's model. */
typedef char *TmCellText(gpointer item, GtkColumnViewColumn *column, gpointer data);

/* Gives `view`, a list or column view, the action "rows.copy", on Ctrl+C. It copies the columns
 * that are visible in `header`, which may be `view` itself. */
void tm_copy_rows_attach(GtkWidget *view, GtkColumnView *header, TmCellText *cell_text,
                         gpointer data);

/* Puts that action in a menu on right click, Menu and Shift+F10. A view with a menu of
 * its own lists "rows.copy" there instead. Returns the menu, borrowed. */
GMenu *tm_copy_rows_add_menu(GtkWidget *view);

/* Appends one cell so that a spreadsheet takes it as it is. */
void tm_copy_append_cell(GString *text, const char *cell);
