#include "ui/widgets/choice-list.h"

enum {
  BUTTON_CHARACTERS = 14,
  LIST_CHARACTERS = 60,
};

static void set_up_label(GtkListItemFactory *factory, GtkListItem *item, gpointer characters)
{
  gtk_list_item_set_child(item, g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize",
                                             PANGO_ELLIPSIZE_MIDDLE, "max-width-chars",
                                             GPOINTER_TO_INT(characters), NULL));
}

static void bind_label(GtkListItemFactory *factory, GtkListItem *item)
{
  gtk_label_set_text(GTK_LABEL(gtk_list_item_get_child(item)),
                     gtk_string_object_get_string(gtk_list_item_get_item(item)));
}

static GtkListItemFactory *new_factory(int characters)
{
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
  g_signal_connect(factory, "setup", G_CALLBACK(set_up_label), GINT_TO_POINTER(characters));
  g_signal_connect(factory, "bind", G_CALLBACK(bind_label), NULL);
  return factory;
}

GtkDropDown *tm_choice_list_new(const char *name)
{
  g_autoptr(GtkStringList) list = gtk_string_list_new(NULL);
  g_autoptr(GtkListItemFactory) in_button = new_factory(BUTTON_CHARACTERS);
  g_autoptr(GtkListItemFactory) in_list = new_factory(LIST_CHARACTERS);
  GtkWidget *drop_down = g_object_new(GTK_TYPE_DROP_DOWN, "model", list, "factory", in_button,
                                      "list-factory", in_list, "tooltip-text", name, NULL);
  gtk_accessible_update_property(GTK_ACCESSIBLE(drop_down), GTK_ACCESSIBLE_PROPERTY_LABEL, name,
                                 GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, name, -1);
  return GTK_DROP_DOWN(drop_down);
}

/* Leaves the items that are there already, so that an open list survives a live reload. */
void tm_choice_list_fill(GtkDropDown *drop_down, GPtrArray *labels, guint selected, guint least)
{
  GtkStringList *list = GTK_STRING_LIST(gtk_drop_down_get_model(drop_down));
  guint length = g_list_model_get_n_items(G_LIST_MODEL(list));
  guint same = 0;
  while (same < MIN(length, labels->len) &&
         g_str_equal(gtk_string_list_get_string(list, same), labels->pdata[same]))
    same++;
  gtk_widget_set_visible(GTK_WIDGET(drop_down), labels->len >= least);
  g_ptr_array_add(labels, NULL);
  gtk_string_list_splice(list, same, length - same, (const char *const *)labels->pdata + same);
  gtk_drop_down_set_selected(drop_down, selected);
}
