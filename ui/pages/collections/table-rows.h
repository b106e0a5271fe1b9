/* The rows of the GCs table. Each draws all its cells itself, beneath their headings: with
 * a widget for each cell, as in a column view, a jump through the table would rebind thousands. */
#pragma once

#include "ui/pages/collections/table-columns.h"

/* `columns` must outlive the list's model. */
void tm_table_rows_attach(GtkListView *list, TmTableColumns *columns);

/* After the listing has changed. */
void tm_table_rows_refresh(GtkListView *list);
