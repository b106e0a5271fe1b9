#include "ui/widgets/column-order.h"

GtkColumnViewColumn *tm_column_at(GtkColumnView *view, guint index)
{
  g_autoptr(GtkColumnViewColumn) column =
      g_list_model_get_item(gtk_column_view_get_columns(view), index);
  return column;
}

/* GTK 4.8 does not tell which column sorts, so each column's sorter signs what it is given. */
static int sign_probe(gconstpointer probe, gconstpointer other, gpointer index)
{
  g_object_set_data((GObject *)probe, "column", index);
  g_object_set_data((GObject *)other, "column", index);
  return -1;
}

void tm_column_order_attach(GtkColumnView *view)
{
  for (guint i = 0; i < g_list_model_get_n_items(gtk_column_view_get_columns(view)); i++) {
    g_autoptr(GtkCustomSorter) sorter =
        gtk_custom_sorter_new(sign_probe, GUINT_TO_POINTER(i), NULL);
    gtk_column_view_column_set_sorter(tm_column_at(view, i), GTK_SORTER(sorter));
  }
}

guint tm_column_order_read(GtkColumnView *view, gboolean *reversed)
{
  g_autoptr(GObject) probe = g_object_new(G_TYPE_OBJECT, NULL);
  g_autoptr(GObject) other = g_object_new(G_TYPE_OBJECT, NULL);
  *reversed = gtk_sorter_compare(gtk_column_view_get_sorter(view), probe, other) > 0;
  return GPOINTER_TO_UINT(g_object_get_data(probe, "column"));
}

void tm_column_order_choose(GtkColumnView *view, guint index)
{
  gboolean reversed;
  gboolean reverse = tm_column_order_read(view, &reversed) == index && !reversed;
  gtk_column_view_sort_by_column(view, NULL, GTK_SORT_ASCENDING);
  gtk_column_view_sort_by_column(view, tm_column_at(view, index),
                                 reverse ? GTK_SORT_DESCENDING : GTK_SORT_ASCENDING);
}

/* GTK has no property for this. */
void tm_column_align_titles(GtkColumnView *view)
{
  GtkWidget *title = gtk_widget_get_first_child(gtk_widget_get_first_child(GTK_WIDGET(view)));
  while (title && (title = gtk_widget_get_next_sibling(title)))
    if (GTK_IS_BOX(gtk_widget_get_first_child(title)))
      gtk_widget_set_halign(gtk_widget_get_first_child(title), GTK_ALIGN_END);
}
