#include "ui/pages/collectors/set-menu.h"

#include "settings/collector-sets.h"
#include "settings/set-files.h"
#include "ui/widgets/file-chooser.h"
#include "ui/widgets/job.h"
#include "ui/widgets/message-dialog.h"

#include <glib/gi18n.h>

typedef enum {
  NAMING_NEW,
  NAMING_COPY,
  NAMING_AGAIN,
} Naming;

struct _TmSetMenu {
  GtkBox parent_instance;
  TmWorkspace *workspace;
  GSimpleActionGroup *actions;
  Naming naming;
  guint named_set; /* the id of the one in use when the naming began */

  GtkMenuButton *button;
  GtkLabel *label, *prompt, *fault;
  GMenu *sets;
  GtkPopover *popover;
  GtkEditable *entry;
  GtkButton *confirm;
  TmJob *job;
};

G_DEFINE_FINAL_TYPE(TmSetMenu, tm_set_menu, GTK_TYPE_BOX)

static const TmSettings *get_settings(TmSetMenu *self)
{
  return tm_settings_store_get(tm_workspace_get_store(self->workspace));
}

static const char *label_in_use(const TmSettings *settings)
{
  return tm_set_label(settings->set_name);
}

static GSimpleAction *get_action(TmSetMenu *self, const char *name)
{
  return G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(self->actions), name));
}

static void list_sets(TmSetMenu *self)
{
  g_autoptr(GArray) order = tm_sets_in_order(get_settings(self));
  g_menu_remove_all(self->sets);
  for (guint i = 0; i < order->len; i++) {
    TmCollectorSet set = tm_settings_get_set(get_settings(self), g_array_index(order, guint, i));
    g_autoptr(GString) label = g_string_new(tm_set_label(set.name));
    g_string_replace(label, "_", "__", 0);
    g_autoptr(GMenuItem) item = g_menu_item_new(label->str, NULL);
    g_menu_item_set_action_and_target(item, "sets.use", "u", set.id);
    g_menu_append_item(self->sets, item);
  }
}

static void before_popup(GtkMenuButton *button, gpointer self)
{
  list_sets(self);
}

static void refresh(TmSetMenu *self)
{
  const TmSettings *settings = get_settings(self);
  g_simple_action_set_state(get_action(self, "use"), g_variant_new_uint32(settings->set_id));
  g_simple_action_set_enabled(get_action(self, "delete"), tm_settings_count_sets(settings) > 1);
  if (g_str_equal(gtk_label_get_text(self->label), label_in_use(settings)))
    return;
  g_autofree char *name = g_strdup_printf(_("Set of collectors: %s"), label_in_use(settings));
  gtk_label_set_text(self->label, label_in_use(settings));
  gtk_widget_set_tooltip_text(GTK_WIDGET(self->button), name);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self->button), GTK_ACCESSIBLE_PROPERTY_LABEL, name,
                                 -1);
}

/* A switch is a step of undo too, so that Undo never changes a set that is out of sight. */
static void store_switch(TmSetMenu *self, const TmSettings *settings)
{
  g_autofree char *text = g_strdup_printf(_("The set “%s” is now in use"), label_in_use(settings));
  tm_workspace_change_settings(self->workspace, settings, text);
}

static void use(GSimpleAction *action, GVariant *id, gpointer self)
{
  g_autoptr(TmSettings) settings = tm_settings_copy(get_settings(self));
  tm_sets_switch(settings, MAX(tm_sets_find_id(settings, g_variant_get_uint32(id)), 0));
  store_switch(self, settings);
}

static void delete_set(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  TmSetMenu *self = data;
  g_autoptr(TmSettings) settings = tm_settings_copy(get_settings(self));
  g_autofree char *text = g_strdup_printf(_("The set “%s” was deleted"), label_in_use(settings));
  if (tm_sets_delete(settings, 0, NULL))
    tm_workspace_change_settings(self->workspace, settings, text);
}

static void show_fault(TmSetMenu *self, const char *fault)
{
  gtk_label_set_text(self->fault, fault);
  gtk_widget_set_visible(GTK_WIDGET(self->fault), *fault != '\0');
  gtk_accessible_update_property(GTK_ACCESSIBLE(self->entry), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                 fault, -1);
}

static void on_name_typed(TmSetMenu *self)
{
  show_fault(self, "");
}

static void ask_for_name(TmSetMenu *self, Naming naming, const char *prompt, const char *verb)
{
  const char *current = label_in_use(get_settings(self));
  g_autofree char *name =
      naming == NAMING_AGAIN
          ? g_strdup(current)
          : tm_sets_unused_name(get_settings(self), naming == NAMING_NEW ? _("New Set") : current);
  self->naming = naming;
  self->named_set = get_settings(self)->set_id;
  gtk_label_set_text(self->prompt, prompt);
  gtk_button_set_label(self->confirm, verb);
  gtk_editable_set_text(self->entry, name);
  show_fault(self, "");
  gtk_popover_popup(self->popover);
  gtk_widget_grab_focus(GTK_WIDGET(self->entry));
}

static void new_set(GSimpleAction *action, GVariant *parameter, gpointer self)
{
  ask_for_name(self, NAMING_NEW, _("Name of the new set"), _("Create"));
}

static void duplicate(GSimpleAction *action, GVariant *parameter, gpointer self)
{
  ask_for_name(self, NAMING_COPY, _("Name of the copy"), _("Duplicate"));
}

static void rename_set(GSimpleAction *action, GVariant *parameter, gpointer self)
{
  ask_for_name(self, NAMING_AGAIN, _("New name of the set"), _("Rename"));
}

static void on_name_confirmed(TmSetMenu *self)
{
  g_autoptr(TmSettings) settings = tm_settings_copy(get_settings(self));
  g_autoptr(GError) error = NULL;
  const char *name = gtk_editable_get_text(self->entry);
  int index = tm_sets_find_id(settings, self->named_set);
  TmCollectorSet set = tm_settings_get_set(settings, MAX(index, 0));
  if (index < 0 || (self->naming == NAMING_AGAIN && g_str_equal(name, tm_set_label(set.name)))) {
    gtk_popover_popdown(self->popover);
    return;
  }
  if (self->naming == NAMING_AGAIN
          ? !tm_sets_rename(settings, index, name, &error)
          : !tm_sets_create(settings, name, self->naming == NAMING_COPY ? &set : NULL, &error)) {
    show_fault(self, error->message);
    return;
  }
  gtk_popover_popdown(self->popover);
  if (self->naming == NAMING_AGAIN)
    tm_workspace_change_settings(self->workspace, settings, _("The set was renamed"));
  else
    store_switch(self, settings);
}

static void on_naming_ended(TmSetMenu *self)
{
  gtk_widget_grab_focus(GTK_WIDGET(self->button));
}

static gpointer read_sets(gpointer path, TmProgress *progress, GError **error)
{
  return tm_sets_read(path, error);
}

static void on_sets_read(gpointer owner, gpointer result, const GError *error)
{
  TmSetMenu *self = owner;
  g_autoptr(TmSettings) read = result;
  g_autoptr(TmSettings) settings = tm_settings_copy(get_settings(self));
  g_autoptr(GError) refusal = NULL;
  g_autofree char *report = read ? tm_sets_import(settings, read, &refusal) : NULL;
  if (report)
    tm_workspace_change_settings(self->workspace, settings, report);
  else
    tm_show_error(GTK_WIDGET(self), _("Cannot Import the Set"), read ? refusal : error);
}

static void on_import_chosen(gpointer self, const char *const *paths)
{
  static const TmJobSteps steps = {read_sets, on_sets_read, g_free,
                                   (GDestroyNotify)tm_settings_free};
  if (paths)
    tm_job_run(TM_SET_MENU(self)->job, NULL, &steps, g_strdup(paths[0]), self);
}

static void import(GSimpleAction *action, GVariant *parameter, gpointer self)
{
  tm_choose_files(self, TM_CHOOSE_FILE, _("Import a Set of Collectors"), NULL, on_import_chosen);
}

static void on_export_chosen(gpointer owner, const char *const *paths)
{
  TmSetMenu *self = owner;
  if (!paths)
    return;
  g_autoptr(GError) error = NULL;
  g_autofree char *name = g_filename_display_basename(paths[0]);
  if (tm_set_export(tm_settings_get_set(get_settings(self), 0), paths[0], &error))
    tm_workspace_toast(self->workspace, _("The set was exported to “%s”"), name);
  else
    tm_show_error(GTK_WIDGET(self), _("Cannot Export the Set"), error);
}

static void export(GSimpleAction *action, GVariant *parameter, gpointer self)
{
  g_autofree char *name = g_strconcat(label_in_use(get_settings(self)), ".ini", NULL);
  tm_choose_files(self, TM_CHOOSE_SAVE, _("Export the Set of Collectors"),
                  g_strdelimit(name, "/", '-'), on_export_chosen);
}

void tm_set_menu_bind(TmSetMenu *self, TmWorkspace *workspace)
{
  self->workspace = g_object_ref(workspace);
  /* Newer GTK would name the button after its mnemonic label, and leave out the set. */
  gtk_accessible_reset_relation(GTK_ACCESSIBLE(self->button), GTK_ACCESSIBLE_RELATION_LABELLED_BY);
  gtk_menu_button_set_create_popup_func(self->button, before_popup, self, NULL);
  g_signal_connect_object(tm_workspace_get_store(workspace), "changed", G_CALLBACK(refresh), self,
                          G_CONNECT_SWAPPED);
  refresh(self);
}

static void tm_set_menu_finalize(GObject *object)
{
  TmSetMenu *self = TM_SET_MENU(object);
  g_object_unref(self->workspace);
  g_object_unref(self->actions);
  G_OBJECT_CLASS(tm_set_menu_parent_class)->finalize(object);
}

static void tm_set_menu_class_init(TmSetMenuClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = tm_set_menu_finalize;
  g_type_ensure(TM_TYPE_JOB);
  gtk_widget_class_set_template_from_resource(widget_class, "/org/tidemark/Tidemark/set-menu.ui");
  gtk_widget_class_bind_template_child(widget_class, TmSetMenu, button);
  gtk_widget_class_bind_template_child(widget_class, TmSetMenu, label);
  gtk_widget_class_bind_template_child(widget_class, TmSetMenu, prompt);
  gtk_widget_class_bind_template_child(widget_class, TmSetMenu, fault);
  gtk_widget_class_bind_template_child(widget_class, TmSetMenu, sets);
  gtk_widget_class_bind_template_child(widget_class, TmSetMenu, popover);
  gtk_widget_class_bind_template_child(widget_class, TmSetMenu, entry);
  gtk_widget_class_bind_template_child(widget_class, TmSetMenu, confirm);
  gtk_widget_class_bind_template_child(widget_class, TmSetMenu, job);
  gtk_widget_class_bind_template_callback(widget_class, on_name_typed);
  gtk_widget_class_bind_template_callback(widget_class, on_name_confirmed);
  gtk_widget_class_bind_template_callback(widget_class, on_naming_ended);
}

static void tm_set_menu_init(TmSetMenu *self)
{
  static const GActionEntry entries[] = {
      {"use", use, "u", "uint32 0"},
      {"new", new_set},
      {"duplicate", duplicate},
      {"rename", rename_set},
      {"delete", delete_set},
      {"import", import},
      {"export", export},
  };
  gtk_widget_init_template(GTK_WIDGET(self));
  self->actions = g_simple_action_group_new();
  g_action_map_add_action_entries(G_ACTION_MAP(self->actions), entries, G_N_ELEMENTS(entries),
                                  self);
  gtk_widget_insert_action_group(GTK_WIDGET(self), "sets", G_ACTION_GROUP(self->actions));
}
