/* One row of a table whose columns line up. A GtkBox would ask each cell how wide it is at the
 * row's height, so rows whose text wraps would not line up with the others; and size groups take
 * time by the square of the number of rows. */
#pragma once

#include <gtk/gtk.h>

/* Add cells with gtk_box_append(), as many to each row, before the next layout. `first` is the
 * table's first row, or NULL to make that. A table's rows must end together. */
GtkBox *tm_cell_row_new(GtkBox *first);
