/* What can be done with one method: the "method.*" actions and their menu. */
#pragma once

#include "ui/widgets/children.h"
#include "ui/widgets/popup-menu.h"
#include "ui/widgets/workspace.h"

typedef struct TmMethodMenu TmMethodMenu;

/* Gives `widget`, which owns the result, the actions. */
TmMethodMenu *tm_method_menu_attach(GtkWidget *widget, TmWorkspace *workspace);

/* `session` may be NULL, for no method. */
void tm_method_menu_set_method(TmMethodMenu *menu, TmSession *session, guint32 method);
/* Lets go of the session, unless the widget's pop-up menu is open. */
void tm_method_menu_expire(TmMethodMenu *menu);

GMenu *tm_method_menu_new_model(void);
