#include "ui/pages/methods/flame-menu.h"

#include "ui/pages/methods/method-menu.h"

static void show_menu(GtkWidget *view, TmSession *session, guint method, double x, double y,
                      TmMethodMenu *menu)
{
  g_autoptr(GMenu) model = tm_method_menu_new_model();
  tm_method_menu_set_method(menu, session, method);
  tm_popup_menu(view, G_MENU_MODEL(model), x, y);
}

void tm_flame_menu_attach(TmFlameView *view, TmWorkspace *workspace)
{
  TmMethodMenu *menu = tm_method_menu_attach(GTK_WIDGET(view), workspace);
  g_signal_connect(view, "menu-wanted", G_CALLBACK(show_menu), menu);
  g_signal_connect_swapped(view, "emptied", G_CALLBACK(tm_method_menu_expire), menu);
}
