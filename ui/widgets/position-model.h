/* A list whose items are only their positions. What each shows is looked up when it is drawn, so
 * sorting and reloading never make the view rebuild its rows. */
#pragma once

#include <gio/gio.h>

#define TM_TYPE_POSITION_MODEL (tm_position_model_get_type())
G_DECLARE_DERIVABLE_TYPE(TmPositionModel, tm_position_model, TM, POSITION_MODEL, GObject)

struct _TmPositionModelClass {
  GObjectClass parent_class;
};

/* A list view makes or destroys the widgets for its first 200 rows at once, which takes far longer
 * than a frame. So those come and go a few at a time, and "settled" () follows the last. Until
 * then, the list may have items past `length`. */
void tm_position_model_set_length(TmPositionModel *self, guint length);
gboolean tm_position_model_is_settled(TmPositionModel *self);

guint tm_position_of(gpointer item);
