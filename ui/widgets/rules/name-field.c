#include "ui/widgets/rules/name-field.h"

struct _TmNameField {
  GtkEntry parent_instance;
  char *original; /* the name before this edit; empty in a new row */
  gboolean editing;
};

G_DEFINE_FINAL_TYPE(TmNameField, tm_name_field, GTK_TYPE_ENTRY)

static guint cancelled_signal;

static const char *get_text(TmNameField *self)
{
  return gtk_editable_get_text(GTK_EDITABLE(self));
}

static gboolean is_blank(TmNameField *self)
{
  g_autofree char *text = g_strstrip(g_strdup(get_text(self)));
  return *text == '\0';
}

char *tm_name_field_dup_name(TmNameField *self)
{
  if (is_blank(self) || g_str_equal(get_text(self), self->original))
    return g_strdup(self->original);
  return g_strstrip(g_strdup(get_text(self)));
}

gboolean tm_name_field_is_editing(TmNameField *self)
{
  return self->editing;
}

static void set_original(TmNameField *self, const char *name)
{
  g_autofree char *old = self->original;
  self->original = g_strdup(name);
  gtk_entry_set_placeholder_text(GTK_ENTRY(self), self->original);
}

/* Switching undo off empties its history, in which GTK also keeps text that the program set. */
static void start_from(TmNameField *self, const char *name)
{
  set_original(self, name);
  gtk_editable_set_enable_undo(GTK_EDITABLE(self), FALSE);
  if (!g_str_equal(get_text(self), self->original))
    gtk_editable_set_text(GTK_EDITABLE(self), self->original);
  gtk_editable_set_enable_undo(GTK_EDITABLE(self), TRUE);
}

gboolean tm_name_field_show(TmNameField *self, const char *name)
{
  g_autofree char *shown = tm_name_field_dup_name(self);
  if (!g_str_equal(shown, name)) {
    start_from(self, name);
    return self->editing;
  }
  if (!self->editing)
    set_original(self, name);
  return FALSE;
}

/* A focus controller would also end the edit when the user glances at another window. */
static void on_focus_moved(TmNameField *self, GParamSpec *property, GtkRoot *root)
{
  GtkWidget *focus = gtk_root_get_focus(root);
  gboolean editing = focus && gtk_widget_is_ancestor(focus, GTK_WIDGET(self));
  if (editing == self->editing)
    return;
  self->editing = editing;
  g_autofree char *name = tm_name_field_dup_name(self);
  start_from(self, name);
}

/* Typing over a selection is two steps to GTK, with an empty field between them. */
static gboolean undo_typing(GtkWidget *widget, GVariant *arguments, gpointer data)
{
  TmNameField *self = TM_NAME_FIELD(widget);
  GtkWidget *text = GTK_WIDGET(gtk_editable_get_delegate(GTK_EDITABLE(self)));
  gboolean again;
  do {
    g_autofree char *before = g_strdup(get_text(self));
    gtk_widget_activate_action(text, "text.undo", NULL);
    again = is_blank(self) && !g_str_equal(before, get_text(self));
  } while (again);
  return TRUE;
}

static gboolean cancel(GtkWidget *widget, GVariant *arguments, gpointer data)
{
  TmNameField *self = TM_NAME_FIELD(widget);
  start_from(self, self->original);
  g_signal_emit(self, cancelled_signal, 0);
  return TRUE;
}

/* GTK 4.8 can pass the key on, and the table would select every row for the next Delete. */
static gboolean select_text(GtkWidget *widget, GVariant *arguments, gpointer data)
{
  gtk_editable_select_region(GTK_EDITABLE(widget), 0, -1);
  return TRUE;
}

static void tm_name_field_root(GtkWidget *widget)
{
  GTK_WIDGET_CLASS(tm_name_field_parent_class)->root(widget);
  g_signal_connect_swapped(gtk_widget_get_root(widget), "notify::focus-widget",
                           G_CALLBACK(on_focus_moved), widget);
}

static void tm_name_field_unroot(GtkWidget *widget)
{
  g_signal_handlers_disconnect_by_func(gtk_widget_get_root(widget), on_focus_moved, widget);
  GTK_WIDGET_CLASS(tm_name_field_parent_class)->unroot(widget);
}

static void tm_name_field_finalize(GObject *object)
{
  g_free(TM_NAME_FIELD(object)->original);
  G_OBJECT_CLASS(tm_name_field_parent_class)->finalize(object);
}

static void tm_name_field_class_init(TmNameFieldClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = tm_name_field_finalize;
  widget_class->root = tm_name_field_root;
  widget_class->unroot = tm_name_field_unroot;
  cancelled_signal = g_signal_new("cancelled", TM_TYPE_NAME_FIELD, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 0);
  gtk_widget_class_add_binding(widget_class, GDK_KEY_Escape, 0, cancel, NULL);
  gtk_widget_class_add_binding(widget_class, GDK_KEY_a, GDK_CONTROL_MASK, select_text, NULL);
  gtk_widget_class_add_binding(widget_class, GDK_KEY_slash, GDK_CONTROL_MASK, select_text, NULL);
}

static void tm_name_field_init(TmNameField *self)
{
  self->original = g_strdup("");
  GtkEventController *keys = gtk_shortcut_controller_new();
  gtk_event_controller_set_propagation_phase(keys, GTK_PHASE_CAPTURE);
  gtk_shortcut_controller_add_shortcut(
      GTK_SHORTCUT_CONTROLLER(keys),
      gtk_shortcut_new(gtk_keyval_trigger_new(GDK_KEY_z, GDK_CONTROL_MASK),
                       gtk_callback_action_new(undo_typing, NULL, NULL)));
  gtk_widget_add_controller(GTK_WIDGET(self), keys);
}
