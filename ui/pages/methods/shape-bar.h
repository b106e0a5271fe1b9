/* Holds the page's focuses and folding, with the toggle and the crumbs that show them. */
#pragma once

#include "analysis/profile/stack-view.h"

#include <gtk/gtk.h>

/* Signal: "changed" (). */
#define TM_TYPE_SHAPE_BAR (tm_shape_bar_get_type())
G_DECLARE_FINAL_TYPE(TmShapeBar, tm_shape_bar, TM, SHAPE_BAR, GtkWidget)

const TmStackShape *tm_shape_bar_get_shape(TmShapeBar *self);

/* For another session, which may be NULL. It drops the focuses without a signal. */
void tm_shape_bar_reset(TmShapeBar *self, const TmSession *session);

/* `view` has the present shape; NULL takes the shares away. */
void tm_shape_bar_show_shares(TmShapeBar *self, const TmStackView *view);

/* `key` is a tm_method_key(). Returns FALSE if there are TM_MAX_FOCUSES already. */
gboolean tm_shape_bar_focus(TmShapeBar *self, guint64 key, const char *name);
void tm_shape_bar_undo_focus(TmShapeBar *self);
void tm_shape_bar_toggle_folding(TmShapeBar *self);
