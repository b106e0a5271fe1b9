/* A list whose items are only their positions. What each shows is looked up when it is drawn, so
 * sorting and reloading never make the view rebuild its rows. */
#pragma once

#include <gio/gio.h>

#define TM_TYPE_POSITION_MODEL (tm_position_model_get_type())
G_DECLARE_DERIVABLE_TYPE(TmPositionModel, tm_position_model, TM, POSITION_MODEL, GObject)

struct _TmPositionModelClass {
  GObjectClass parent_class;
};

/* A list view makes widgets for its first 200 rows at once, which takes a wide table far longer
 * than a frame. So those are announced a few at a time; "grown" () follows the last. */
void tm_position_model_set_length(TmPositionModel *self, guint length);
gboolean tm_position_model_is_grown(TmPositionModel *self);

guint tm_position_of(gpointer item);
