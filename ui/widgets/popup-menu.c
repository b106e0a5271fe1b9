#include "ui/widgets/popup-menu.h"

void tm_popup_menu(GtkWidget *parent, GMenuModel *model, double x, double y)
{
  GtkWidget *popover = gtk_widget_get_last_child(parent);
  if (!GTK_IS_POPOVER(popover)) {
    popover = gtk_popover_menu_new_from_model(model);
    gtk_popover_set_has_arrow(GTK_POPOVER(popover), FALSE);
    gtk_widget_set_halign(popover, GTK_ALIGN_START);
    gtk_widget_set_parent(popover, parent);
  }
  gtk_popover_set_pointing_to(GTK_POPOVER(popover), &(GdkRectangle){(int)x, (int)y, 1, 1});
  gtk_popover_popup(GTK_POPOVER(popover));
}
