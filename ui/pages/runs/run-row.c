#include "ui/pages/runs/run-row.h"

#include "ui/widgets/check-box.h"
#include "ui/widgets/message-dialog.h"

#include <glib/gi18n.h>

struct _TmRunRow {
  GtkListBoxRow parent_instance;
  GtkCheckButton *tick;
  GtkLabel *name, *command, *figures;
  GtkWidget *open_mark, *entry, *rename, *delete;

  TmWorkspace *workspace;
  TmKeptRun *run;
};

G_DEFINE_FINAL_TYPE(TmRunRow, tm_run_row, GTK_TYPE_LIST_BOX_ROW)

static guint toggled_signal;

/* Takes over `name`. */
static void name_control(gpointer control, char *name)
{
  gtk_accessible_update_property(control, GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
  g_free(name);
}

void tm_run_row_take(TmRunRow *self, TmKeptRun *run)
{
  g_clear_pointer(&self->run, tm_kept_run_free);
  self->run = run;
  g_autofree char *name = tm_kept_run_name(run);
  g_autofree char *figures = tm_kept_run_describe(run);
  gtk_label_set_text(self->name, name);
  gtk_label_set_text(self->command, run->command ? run->command : "");
  gtk_widget_set_tooltip_text(GTK_WIDGET(self->command), run->command);
  gtk_label_set_text(self->figures, figures);
  gtk_widget_set_visible(self->open_mark,
                         g_strcmp0(run->path, tm_workspace_get_path(self->workspace)) == 0);

  gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL, name,
                                 GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, figures, -1);
  name_control(self->tick, g_strdup_printf(_("Tick %s to Compare"), name));
  name_control(self->rename, g_strdup_printf(_("Rename %s"), name));
  name_control(self->delete, g_strdup_printf(_("Delete %s"), name));
}

const TmKeptRun *tm_run_row_get(TmRunRow *self)
{
  return self->run;
}

gboolean tm_run_row_is_ticked(TmRunRow *self)
{
  return gtk_check_button_get_active(self->tick);
}

void tm_run_row_set_ticked(TmRunRow *self, gboolean ticked)
{
  gtk_check_button_set_active(self->tick, ticked);
}

static void on_toggled(TmRunRow *self)
{
  g_signal_emit(self, toggled_signal, 0);
}

static void begin_renaming(TmRunRow *self)
{
  gtk_editable_set_text(GTK_EDITABLE(self->entry), gtk_label_get_text(self->name));
  gtk_widget_set_visible(self->entry, TRUE);
  gtk_widget_grab_focus(self->entry);
}

static void end_renaming(TmRunRow *self)
{
  gtk_widget_grab_focus(GTK_WIDGET(self));
  gtk_widget_set_visible(self->entry, FALSE);
}

static void store_name(TmRunRow *self)
{
  g_autoptr(GError) error = NULL;
  if (tm_kept_run_set_name(self->run->folder, gtk_editable_get_text(GTK_EDITABLE(self->entry)),
                           &error))
    tm_workspace_notify_history(self->workspace);
  else
    tm_show_error(GTK_WIDGET(self), _("Cannot Rename the Run"), error);
}

/* Even the numbered name, once entered, is a name that keeps the run. */
static void on_name_entered(TmRunRow *self)
{
  store_name(self);
  end_renaming(self);
}

static void hide_entry_if_left(gpointer data)
{
  g_autoptr(TmRunRow) self = data;
  GtkRoot *root = gtk_widget_get_root(GTK_WIDGET(self));
  GtkWidget *focus = root ? gtk_root_get_focus(root) : NULL;
  if (!root || !gtk_widget_get_visible(self->entry) ||
      (focus && gtk_widget_is_ancestor(focus, self->entry)))
    return;
  gtk_widget_set_visible(self->entry, FALSE);
  if (!g_str_equal(gtk_editable_get_text(GTK_EDITABLE(self->entry)),
                   gtk_label_get_text(self->name)))
    store_name(self);
}

/* GTK is still moving the focus, and must not have a widget hidden under it. */
static void on_entry_left(TmRunRow *self)
{
  g_idle_add_once(hide_entry_if_left, g_object_ref(self));
}

static void on_delete_answered(gpointer row, const char *reply)
{
  TmRunRow *self = row;
  g_autoptr(GError) error = NULL;
  if (!g_str_equal(reply, "delete"))
    return;
  gtk_widget_grab_focus(row); /* for the list to pass on to a neighbour */
  if (tm_kept_run_delete(self->run->folder, &error))
    tm_workspace_notify_history(self->workspace);
  else
    tm_show_error(row, _("Cannot Delete the Run"), error);
}

static void ask_to_delete(TmRunRow *self)
{
  const TmReply replies[] = {
      {"cancel", _("_Cancel")}, {"delete", _("_Delete"), ADW_RESPONSE_DESTRUCTIVE}, {NULL}};
  g_autofree char *body =
      g_strdup_printf(_("“%s” will be gone for good. A copy that you have saved stays."),
                      gtk_label_get_text(self->name));
  tm_ask(GTK_WIDGET(self), _("Delete the Run?"), body, replies, on_delete_answered);
}

static gboolean run_for_key(GtkWidget *row, GVariant *arguments, gpointer function)
{
  ((void (*)(TmRunRow *))function)(TM_RUN_ROW(row));
  return TRUE;
}

static void bind_key(GtkWidgetClass *class, guint key, void (*function)(TmRunRow *))
{
  g_autoptr(GtkShortcut) shortcut = gtk_shortcut_new(
      gtk_keyval_trigger_new(key, 0), gtk_callback_action_new(run_for_key, function, NULL));
  gtk_widget_class_add_shortcut(class, shortcut);
}

static void toggle(TmRunRow *self)
{
  tm_run_row_set_ticked(self, !tm_run_row_is_ticked(self));
}

TmRunRow *tm_run_row_new(TmWorkspace *workspace)
{
  TmRunRow *self = g_object_new(TM_TYPE_RUN_ROW, NULL);
  self->workspace = workspace;
  return self;
}

static void tm_run_row_finalize(GObject *object)
{
  g_clear_pointer(&TM_RUN_ROW(object)->run, tm_kept_run_free);
  G_OBJECT_CLASS(tm_run_row_parent_class)->finalize(object);
}

static void tm_run_row_class_init(TmRunRowClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = tm_run_row_finalize;
  toggled_signal = g_signal_new("toggled", TM_TYPE_RUN_ROW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 0);
  bind_key(widget_class, GDK_KEY_F2, begin_renaming);
  bind_key(widget_class, GDK_KEY_Escape, end_renaming);
  bind_key(widget_class, GDK_KEY_Delete, ask_to_delete);
  bind_key(widget_class, GDK_KEY_space, toggle);
  g_type_ensure(TM_TYPE_CHECK_BOX);
  gtk_widget_class_set_template_from_resource(widget_class, "/org/tidemark/Tidemark/run-row.ui");
  gtk_widget_class_bind_template_child(widget_class, TmRunRow, tick);
  gtk_widget_class_bind_template_child(widget_class, TmRunRow, name);
  gtk_widget_class_bind_template_child(widget_class, TmRunRow, command);
  gtk_widget_class_bind_template_child(widget_class, TmRunRow, figures);
  gtk_widget_class_bind_template_child(widget_class, TmRunRow, open_mark);
  gtk_widget_class_bind_template_child(widget_class, TmRunRow, entry);
  gtk_widget_class_bind_template_child(widget_class, TmRunRow, rename);
  gtk_widget_class_bind_template_child(widget_class, TmRunRow, delete);
  gtk_widget_class_bind_template_callback(widget_class, on_toggled);
  gtk_widget_class_bind_template_callback(widget_class, begin_renaming);
  gtk_widget_class_bind_template_callback(widget_class, on_name_entered);
  gtk_widget_class_bind_template_callback(widget_class, on_entry_left);
  gtk_widget_class_bind_template_callback(widget_class, ask_to_delete);
}

static void tm_run_row_init(TmRunRow *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
