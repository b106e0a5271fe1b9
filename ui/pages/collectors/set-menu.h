/* The button that names the set of collectors in use, and its menu of what can be done with sets.
 */
#pragma once

#include "ui/widgets/workspace.h"

#define TM_TYPE_SET_MENU (tm_set_menu_get_type())
G_DECLARE_FINAL_TYPE(TmSetMenu, tm_set_menu, TM, SET_MENU, GtkBox)

/* Call once. */
void tm_set_menu_bind(TmSetMenu *self, TmWorkspace *workspace);
