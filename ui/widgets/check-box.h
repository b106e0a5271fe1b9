/* A check button without a group. GTK 4.8's own toggles on an arrow key; this one passes the focus
 * on. */
#pragma once

#include <gtk/gtk.h>

#define TM_TYPE_CHECK_BOX (tm_check_box_get_type())
G_DECLARE_FINAL_TYPE(TmCheckBox, tm_check_box, TM, CHECK_BOX, GtkCheckButton)
