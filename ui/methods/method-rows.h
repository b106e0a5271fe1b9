/* A listing as a list model with a selection. Its items stand for positions, not for lines: GTK
 * takes longer than a frame to make a table's row widgets, so they are kept whatever the listing
 * does, and "lines-changed" tells them to show their new lines. */
#pragma once

#include "core/profile/listing.h"

#include <gtk/gtk.h>

#define TM_TYPE_METHOD_ROWS (tm_method_rows_get_type())
G_DECLARE_FINAL_TYPE(TmMethodRows, tm_method_rows, TM, METHOD_ROWS, GObject)

TmMethodRows *tm_method_rows_new(void);

/* Takes over `listing`, which may be NULL. */
void tm_method_rows_set_listing(TmMethodRows *self, TmListing *listing);
TmListing *tm_method_rows_get_listing(TmMethodRows *self);
void tm_method_rows_set_open(TmMethodRows *self, guint position, gboolean open);

/* FALSE if the position has no line. */
gboolean tm_method_rows_get_line(TmMethodRows *self, guint position, TmLine *line);

/* Whether all the lines are items yet; "grown" is emitted when they become so. */
gboolean tm_method_rows_is_grown(TmMethodRows *self);

/* The position of the only selected line, or TM_NONE. */
guint32 tm_method_rows_get_current(TmMethodRows *self);

guint tm_method_rows_item_position(gpointer item);
