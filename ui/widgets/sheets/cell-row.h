/* One row of a table whose columns are size groups. A GtkBox would ask each cell how wide it is at
 * the row's height, so rows whose text wraps would not line up with the others. */
#pragma once

#include <gtk/gtk.h>

/* Add cells with gtk_box_append(). */
GtkBox *tm_cell_row_new(void);
