/* One cell of a method table: a name with its place in the tree, or a figure over its bar. It is a
 * single widget of a fixed height, because a table has a thousand of them. */
#pragma once

#include "ui/pages/methods/method-rows.h"

#define TM_TYPE_METHOD_CELL (tm_method_cell_get_type())
G_DECLARE_FINAL_TYPE(TmMethodCell, tm_method_cell, TM, METHOD_CELL, GtkWidget)

/* Makes the cells of one column. */
GtkListItemFactory *tm_method_cell_factory_new(TmMethodRows *rows, TmListKind kind,
                                               TmMeasure measure);

guint tm_method_cell_get_position(TmMethodCell *self);
/* Of a row that holds such cells; TM_NONE for any other widget, and for NULL. */
guint32 tm_method_row_get_position(GtkWidget *row);
gboolean tm_method_cell_has_expander_at(TmMethodCell *self, double x);

/* A cell's name or figure, without its share or source. */
char *tm_method_cell_text(const TmProfile *profile, const TmLine *line, TmListKind kind,
                          TmMeasure measure);
