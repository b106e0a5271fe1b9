#include "ui/widgets/children.h"

void tm_unparent_children(GtkWidget *widget)
{
  for (GtkWidget *child; (child = gtk_widget_get_first_child(widget));)
    gtk_widget_unparent(child);
}
