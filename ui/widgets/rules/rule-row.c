#include "ui/widgets/rules/rule-row.h"

#include <glib/gi18n.h>

struct _TmRuleRow {
  GtkListBoxRow parent_instance;
  const TmRuleContext *context;
  GHashTable *filled;
  guint id, index; /* of its rule */
};

G_DEFINE_FINAL_TYPE(TmRuleRow, tm_rule_row, GTK_TYPE_LIST_BOX_ROW)

static GtkListBox *get_list(TmRuleRow *self)
{
  return GTK_LIST_BOX(gtk_widget_get_parent(GTK_WIDGET(self)));
}

guint tm_rule_row_get_id(TmRuleRow *self)
{
  return self->id;
}

guint tm_rule_row_get_index(TmRuleRow *self)
{
  return self->index;
}

void tm_rule_row_set_index(TmRuleRow *self, guint index)
{
  if (self->index == index)
    return;
  self->index = index;
  g_autofree char *name = g_strdup_printf(_("Row %u"), index + 1);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
}

gboolean tm_rule_row_holds_focus(TmRuleRow *self)
{
  GtkWidget *widget = GTK_WIDGET(self);
  GtkRoot *root = gtk_widget_get_root(widget);
  GtkWidget *focus = root ? gtk_root_get_focus(root) : NULL;
  return focus == widget || (focus && gtk_widget_is_ancestor(focus, widget));
}

void tm_rule_row_select_alone(TmRuleRow *self)
{
  gtk_list_box_unselect_all(get_list(self));
  gtk_list_box_select_row(get_list(self), GTK_LIST_BOX_ROW(self));
}

static void on_editor_focused(TmRuleRow *self)
{
  if (!gtk_list_box_row_is_selected(GTK_LIST_BOX_ROW(self)))
    tm_rule_row_select_alone(self);
}

static void extend_selection(TmRuleRow *self, GtkListBox *list)
{
  g_autoptr(GList) selected = gtk_list_box_get_selected_rows(list);
  guint anchor = TM_RULE_ROW(selected ? selected->data : self)->index;
  for (guint i = MIN(anchor, self->index); i <= MAX(anchor, self->index); i++) {
    GtkListBoxRow *row = gtk_list_box_get_row_at_index(list, i);
    if (gtk_widget_get_visible(GTK_WIDGET(row)))
      gtk_list_box_select_row(list, row);
  }
}

/* The editors fill the row and would swallow the clicks that select it. */
static void on_pressed(TmRuleRow *self, int presses, double x, double y, GtkGesture *gesture)
{
  GtkListBoxRow *row = GTK_LIST_BOX_ROW(self);
  GtkListBox *list = get_list(self);
  GdkModifierType keys =
      gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(gesture));
  if (!(keys & (GDK_CONTROL_MASK | GDK_SHIFT_MASK))) {
    tm_rule_row_select_alone(self);
    return;
  }
  gtk_gesture_set_state(gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  if (keys & GDK_SHIFT_MASK)
    extend_selection(self, list);
  else if (gtk_list_box_row_is_selected(row))
    gtk_list_box_unselect_row(list, row);
  else
    gtk_list_box_select_row(list, row);
  gtk_widget_grab_focus(GTK_WIDGET(self));
}

TmRuleEditor *tm_rule_row_fill(TmRuleRow *self)
{
  GtkWidget *child = gtk_list_box_row_get_child(GTK_LIST_BOX_ROW(self));
  if (child)
    return TM_RULE_EDITOR(child);
  TmRuleEditor *editor = tm_rule_editor_new(self->context, self->id);
  GtkEventController *focus = gtk_event_controller_focus_new();
  g_signal_connect_swapped(focus, "enter", G_CALLBACK(on_editor_focused), self);
  gtk_widget_add_controller(GTK_WIDGET(editor), focus);
  gtk_list_box_row_set_child(GTK_LIST_BOX_ROW(self), GTK_WIDGET(editor));
  gtk_widget_set_size_request(GTK_WIDGET(self), -1, TM_RULE_ROW_HEIGHT);
  gtk_widget_add_css_class(GTK_WIDGET(self), "filled");
  g_hash_table_add(self->filled, self);
  tm_rule_editor_refresh(editor, self->index);
  return editor;
}

void tm_rule_row_empty(TmRuleRow *self)
{
  GtkWidget *widget = GTK_WIDGET(self);
  gtk_widget_set_size_request(widget, -1,
                              MAX(gtk_widget_get_allocated_height(widget), TM_RULE_ROW_HEIGHT));
  gtk_widget_remove_css_class(widget, "filled");
  gtk_list_box_row_set_child(GTK_LIST_BOX_ROW(self), NULL);
  g_hash_table_remove(self->filled, self);
}

void tm_rule_row_start_typing(TmRuleRow *self)
{
  tm_rule_row_select_alone(self);
  tm_rule_editor_start_typing(tm_rule_row_fill(self));
}

static gboolean edit_name(GtkWidget *widget, GVariant *arguments, gpointer data)
{
  tm_rule_row_start_typing(TM_RULE_ROW(widget));
  return TRUE;
}

static gboolean edit_name_from_row(GtkWidget *widget, GVariant *arguments, gpointer data)
{
  return gtk_widget_is_focus(widget) && edit_name(widget, arguments, data);
}

static gboolean tm_rule_row_focus(GtkWidget *widget, GtkDirectionType direction)
{
  tm_rule_row_fill(TM_RULE_ROW(widget));
  return GTK_WIDGET_CLASS(tm_rule_row_parent_class)->focus(widget, direction);
}

TmRuleRow *tm_rule_row_new(const TmRuleContext *context, guint id, GHashTable *filled)
{
  TmRuleRow *self = g_object_new(TM_TYPE_RULE_ROW, "activatable", FALSE, "height-request",
                                 TM_RULE_ROW_HEIGHT, NULL);
  self->context = context;
  self->filled = filled;
  self->id = id;
  return self;
}

static void tm_rule_row_class_init(TmRuleRowClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  widget_class->focus = tm_rule_row_focus;
  gtk_widget_class_add_binding(widget_class, GDK_KEY_F2, 0, edit_name, NULL);
  gtk_widget_class_add_binding(widget_class, GDK_KEY_Return, 0, edit_name_from_row, NULL);
  gtk_widget_class_add_binding(widget_class, GDK_KEY_KP_Enter, 0, edit_name_from_row, NULL);
}

static void tm_rule_row_init(TmRuleRow *self)
{
  self->index = G_MAXUINT;
  GtkEventController *click = GTK_EVENT_CONTROLLER(gtk_gesture_click_new());
  gtk_event_controller_set_propagation_phase(click, GTK_PHASE_CAPTURE);
  g_signal_connect_swapped(click, "pressed", G_CALLBACK(on_pressed), self);
  gtk_widget_add_controller(GTK_WIDGET(self), click);
}
