/* A listing as a list model with a selection. Row widgets are kept whatever the listing does, and
 * "lines-changed" tells them to show their new lines. */
#pragma once

#include "analysis/profile/listing.h"
#include "ui/widgets/position-model.h"

#include <gtk/gtk.h>

#define TM_TYPE_METHOD_ROWS (tm_method_rows_get_type())
G_DECLARE_FINAL_TYPE(TmMethodRows, tm_method_rows, TM, METHOD_ROWS, TmPositionModel)

TmMethodRows *tm_method_rows_new(void);

/* Takes over `listing`, which may be NULL. */
void tm_method_rows_set_listing(TmMethodRows *self, TmListing *listing);
TmListing *tm_method_rows_get_listing(TmMethodRows *self);
void tm_method_rows_set_open(TmMethodRows *self, guint position, gboolean open);

/* FALSE if the position has no line. */
gboolean tm_method_rows_get_line(TmMethodRows *self, guint position, TmLine *line);

/* The position of the only selected line, or TM_NONE. */
guint32 tm_method_rows_get_current(TmMethodRows *self);
