#include "ui/widgets/rules/completion.h"

#include <glib/gi18n.h>

typedef struct {
  GtkEntry *entry;
  TmSuggest *suggest;
  gpointer data;
  GtkWidget *popover; /* NULL while nothing is offered */
  GtkListBox *list;
  gboolean is_wanted; /* since the last change of the text */
} Completion;

static void close_list(Completion *self)
{
  self->is_wanted = FALSE;
  if (self->popover)
    gtk_widget_unparent(g_steal_pointer(&self->popover));
}

static void accept(Completion *self, GtkListBoxRow *row)
{
  g_autofree char *name = g_strdup(gtk_label_get_text(GTK_LABEL(gtk_list_box_row_get_child(row))));
  gtk_editable_set_text(GTK_EDITABLE(self->entry), name);
  gtk_editable_set_position(GTK_EDITABLE(self->entry), -1);
  close_list(self);
}

static void open_list(Completion *self)
{
  self->list = g_object_new(GTK_TYPE_LIST_BOX, "can-focus", FALSE, NULL);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self->list), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 _("Suggested names"), -1);
  g_signal_connect_swapped(self->list, "row-activated", G_CALLBACK(accept), self);
  self->popover =
      g_object_new(GTK_TYPE_POPOVER, "child", self->list, "autohide", FALSE, "has-arrow", FALSE,
                   "can-focus", FALSE, "halign", GTK_ALIGN_START, NULL);
  gtk_widget_add_css_class(self->popover, "completion");
  gtk_widget_set_parent(self->popover, GTK_WIDGET(self->entry));
}

static void update(Completion *self)
{
  gboolean typing =
      gtk_widget_get_state_flags(GTK_WIDGET(self->entry)) & GTK_STATE_FLAG_FOCUS_WITHIN;
  g_auto(GStrv) names = typing ? self->suggest(self->data) : NULL;
  if (!names || !names[0])
    close_list(self);
  self->is_wanted = names != NULL;
  if (!names || !names[0])
    return;
  if (!self->popover)
    open_list(self);
  for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index(self->list, 0));)
    gtk_list_box_remove(self->list, GTK_WIDGET(row));
  for (char **name = names; *name; name++)
    gtk_list_box_append(self->list,
                        g_object_new(GTK_TYPE_LABEL, "label", *name, "xalign", 0.0, "ellipsize",
                                     PANGO_ELLIPSIZE_MIDDLE, "max-width-chars", 60, NULL));
  gtk_popover_popup(GTK_POPOVER(self->popover));
  gtk_popover_present(GTK_POPOVER(self->popover));
}

void tm_completion_update(GtkEntry *entry)
{
  Completion *self = g_object_get_data(G_OBJECT(entry), "tm-completion");
  if (self->is_wanted && !(self->popover && gtk_list_box_get_selected_row(self->list)))
    update(self);
}

static gboolean on_key(Completion *self, guint key, guint code, GdkModifierType modifiers)
{
  if (modifiers & GDK_ALT_MASK) /* the row may move */
    close_list(self);
  if (!self->popover)
    return FALSE;
  GtkListBoxRow *row = gtk_list_box_get_selected_row(self->list);
  gboolean chooses = key == GDK_KEY_Return || key == GDK_KEY_KP_Enter || key == GDK_KEY_Tab;
  if (key == GDK_KEY_Down || key == GDK_KEY_Up) {
    int index = (row ? gtk_list_box_row_get_index(row) : -1) + (key == GDK_KEY_Down ? 1 : -1);
    GtkListBoxRow *next = gtk_list_box_get_row_at_index(self->list, index);
    if (next || index < 0)
      gtk_list_box_select_row(self->list, next);
    return TRUE;
  }
  if (chooses && row) {
    accept(self, row);
    return TRUE;
  }
  if (chooses || key == GDK_KEY_Escape)
    close_list(self);
  return key == GDK_KEY_Escape;
}

void tm_completion_attach(GtkEntry *entry, TmSuggest *suggest, gpointer data)
{
  Completion *self = g_memdup2(&(Completion){entry, suggest, data}, sizeof *self);
  g_object_set_data_full(G_OBJECT(entry), "tm-completion", self, g_free);
  g_signal_connect_swapped(entry, "changed", G_CALLBACK(update), self);
  g_signal_connect_swapped(entry, "unmap", G_CALLBACK(close_list), self);

  GtkEventController *keys = gtk_event_controller_key_new();
  gtk_event_controller_set_propagation_phase(keys, GTK_PHASE_CAPTURE);
  g_signal_connect_swapped(keys, "key-pressed", G_CALLBACK(on_key), self);
  gtk_widget_add_controller(GTK_WIDGET(entry), keys);

  GtkEventController *focus = gtk_event_controller_focus_new();
  g_signal_connect_swapped(focus, "leave", G_CALLBACK(close_list), self);
  gtk_widget_add_controller(GTK_WIDGET(entry), focus);
}
