#include "ui/pages/record/record-page.h"

#include "settings/program-text.h"
#include "settings/settings-faults.h"
#include "ui/pages/record/program-output.h"
#include "ui/widgets/file-chooser.h"
#include "ui/widgets/window-state.h"

#include <glib/gi18n.h>

#define TM_TYPE_RECORD_PAGE (tm_record_page_get_type())
G_DECLARE_FINAL_TYPE(TmRecordPage, tm_record_page, TM, RECORD_PAGE, AdwBin)

struct _TmRecordPage {
  AdwBin parent_instance;
  TmWorkspace *workspace;
  GSettings *state; /* may be NULL */
  gboolean refreshing;

  GtkEditable *command, *folder, *environment;
  GtkLabel *status;
  GtkWidget *live_button, *pause_button;
  TmProgramOutput *output;
  GtkDropDown *mode;
  GtkLabel *mode_note, *collectors_note;
  GtkSpinButton *interval;
  GtkWidget *before_switches;
  GtkSwitch *switches[TM_N_SWITCHES];
};

G_DEFINE_FINAL_TYPE(TmRecordPage, tm_record_page, ADW_TYPE_BIN)

static void show_status(TmRecordPage *self, const char *text, gboolean is_error)
{
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  gtk_label_set_text(self->status, valid);
  (is_error ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(GTK_WIDGET(self->status),
                                                                      "error");
}

static void on_runner_changed(TmRecordPage *self, TmRunner *runner)
{
  show_status(self, tm_runner_get_status(runner), tm_runner_has_failed(runner));
  gtk_button_set_label(GTK_BUTTON(self->pause_button),
                       tm_runner_is_paused(runner) ? _("Resume") : C_("action", "Pause"));
  gtk_widget_set_visible(self->live_button, tm_runner_is_running(runner));
}

static void on_program_edited(TmRecordPage *self)
{
  TmProgram program = {
      tm_command_from_text(gtk_editable_get_text(self->command), NULL),
      tm_folder_from_text(gtk_editable_get_text(self->folder)),
      tm_environment_from_text(gtk_editable_get_text(self->environment), NULL),
  };
  if (!program.environment) /* running without it would measure something else */
    g_clear_pointer(&program.command, g_strfreev);
  tm_runner_take_program(tm_workspace_get_runner(self->workspace), program);
}

static gboolean refuse(TmRecordPage *self, GtkEditable *field, const char *reason)
{
  tm_workspace_show_page(self->workspace, "record");
  show_status(self, reason, TRUE);
  gtk_widget_grab_focus(GTK_WIDGET(field));
  return TRUE;
}

static gboolean refuse_if_unfit(TmRecordPage *self, TmRunner *runner)
{
  g_autoptr(GError) error = NULL;
  g_strfreev(tm_command_from_text(gtk_editable_get_text(self->command), &error));
  if (error)
    return refuse(self, self->command, error->message);
  const char *folder = tm_runner_get_program(runner)->working_folder;
  if (folder && !g_file_test(folder, G_FILE_TEST_IS_DIR)) {
    g_autofree char *reason = g_strdup_printf(_("There is no folder “%s”"), folder);
    return refuse(self, self->folder, reason);
  }
  g_strfreev(tm_environment_from_text(gtk_editable_get_text(self->environment), &error));
  return error ? refuse(self, self->environment, error->message) : FALSE;
}

static void on_started(TmRecordPage *self)
{
  tm_program_output_clear(self->output);
  if (self->state)
    g_settings_set(self->state, "last-program", "(sss)", gtk_editable_get_text(self->command),
                   gtk_editable_get_text(self->folder), gtk_editable_get_text(self->environment));
}

/* Undo must not take back what the user did not type. */
static void fill_in(GtkEditable *field, const char *text)
{
  gtk_editable_set_enable_undo(field, FALSE);
  gtk_editable_set_text(field, text);
  gtk_editable_set_enable_undo(field, TRUE);
}

static void recall_program(TmRecordPage *self)
{
  g_autofree char *command = NULL, *folder = NULL, *environment = NULL;
  g_settings_get(self->state, "last-program", "(sss)", &command, &folder, &environment);
  fill_in(self->command, command);
  fill_in(self->folder, folder);
  fill_in(self->environment, environment);
}

static void on_folder_chosen(gpointer self, const char *const *paths)
{
  g_autofree char *folder = paths ? g_filename_display_name(paths[0]) : NULL;
  if (folder)
    gtk_editable_set_text(TM_RECORD_PAGE(self)->folder, folder);
}

static void on_browse(GtkWidget *self)
{
  tm_choose_files(self, TM_CHOOSE_FOLDER, _("Choose the Working Folder"), NULL, on_folder_chosen);
}

static void on_activated(GtkWidget *self)
{
  gtk_widget_activate_action(self, "win.start", NULL);
}

static void on_flag_edited(TmRecordPage *self)
{
  if (self->refreshing)
    return;
  TmSettingsStore *store = tm_workspace_get_store(self->workspace);
  g_autoptr(TmSettings) settings = tm_settings_copy(tm_settings_store_get(store));
  settings->mode = gtk_drop_down_get_selected(self->mode);
  settings->interval_us = lround(gtk_spin_button_get_value(self->interval) * 1000);
  for (int i = 0; i < TM_N_SWITCHES; i++)
    TM_SWITCH(settings, i) = gtk_switch_get_active(self->switches[i]);
  tm_settings_store_set(store, settings);
}

static GtkWidget *new_switch_row(const TmSwitch *row, GtkWidget *control)
{
  GtkWidget *texts = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "hexpand",
                                  TRUE, "valign", GTK_ALIGN_CENTER, NULL);
  gtk_box_append(GTK_BOX(texts), g_object_new(GTK_TYPE_LABEL, "label", _(row->title), "xalign", 0.0,
                                              "wrap", TRUE, NULL));
  gtk_box_append(GTK_BOX(texts),
                 g_object_new(GTK_TYPE_LABEL, "label", _(row->note), "xalign", 0.0, "wrap", TRUE,
                              "max-width-chars", 20, "css-classes",
                              (const char *[]){"caption", "dim-label", NULL}, NULL));
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 8);
  gtk_widget_add_css_class(box, "flag");
  gtk_box_append(GTK_BOX(box), texts);
  gtk_box_append(GTK_BOX(box), control);
  gtk_accessible_update_property(GTK_ACCESSIBLE(control), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 _(row->title), -1);
  return box;
}

/* GC data comes first, and the others after the method mode and its interval. */
static void add_switches(TmRecordPage *self)
{
  GtkBox *flags = GTK_BOX(gtk_widget_get_parent(self->before_switches));
  for (int i = TM_N_SWITCHES; i-- > 0;) {
    self->switches[i] = g_object_new(GTK_TYPE_SWITCH, "valign", GTK_ALIGN_CENTER, NULL);
    g_signal_connect_swapped(self->switches[i], "notify::active", G_CALLBACK(on_flag_edited), self);
    GtkWidget *row = new_switch_row(&TM_SWITCHES[i], GTK_WIDGET(self->switches[i]));
    gtk_box_insert_child_after(flags, row, i == TM_SWITCH_gc_data ? NULL : self->before_switches);
    gtk_box_insert_child_after(flags, gtk_separator_new(GTK_ORIENTATION_HORIZONTAL), row);
  }
}

/* Every digit, since leaving the field stores what it shows. */
static gboolean show_interval(TmRecordPage *self)
{
  g_autofree char *text = g_strdup_printf("%g", gtk_spin_button_get_value(self->interval));
  if (!g_str_equal(text, gtk_editable_get_text(GTK_EDITABLE(self->interval))))
    fill_in(GTK_EDITABLE(self->interval), text);
  return TRUE;
}

/* So that the wheel scrolls the page, wherever the pointer happens to rest. */
static void ignore_wheel(GtkWidget *widget)
{
  g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(widget);
  for (guint i = 0; i < g_list_model_get_n_items(controllers); i++) {
    g_autoptr(GObject) controller = g_list_model_get_item(controllers, i);
    if (GTK_IS_EVENT_CONTROLLER_SCROLL(controller))
      gtk_event_controller_set_propagation_phase(GTK_EVENT_CONTROLLER(controller), GTK_PHASE_NONE);
  }
}

static char *describe_collectors(const TmSettings *settings)
{
  guint count = 0;
  for (guint i = 0; i < settings->collectors->len; i++) {
    const TmCollector *collector = tm_settings_collector(settings, i);
    count += collector->enabled && !tm_collector_name_fault(collector->name);
  }
  if (settings->initially_on)
    return g_strdup_printf(
        ngettext("Normally ON, with %u collector", "Normally ON, with %u collectors", count),
        count);
  return g_strdup_printf(
      ngettext("Normally OFF, with %u collector", "Normally OFF, with %u collectors", count),
      count);
}

static void refresh_flags(TmRecordPage *self)
{
  static const char *const mode_notes[] = {
      [TM_MODE_GC] = N_("No method profile. The lightest mode."),
      [TM_MODE_SAMPLE] = N_("Stacks at an interval, at almost full speed."),
      [TM_MODE_TRACE] = N_("Exact calls. Much slower, and inflates small methods."),
  };
  const TmSettings *settings = tm_settings_store_get(tm_workspace_get_store(self->workspace));
  self->refreshing = TRUE;
  gtk_drop_down_set_selected(self->mode, settings->mode);
  gtk_spin_button_set_value(self->interval, settings->interval_us / 1000.0);
  for (int i = 0; i < TM_N_SWITCHES; i++)
    gtk_switch_set_active(self->switches[i], TM_SWITCH(settings, i));
  self->refreshing = FALSE;

  g_autofree char *collectors = describe_collectors(settings);
  gtk_label_set_text(self->collectors_note, collectors);
  gtk_label_set_text(self->mode_note, _(mode_notes[settings->mode]));
  gtk_widget_set_sensitive(GTK_WIDGET(self->interval), settings->mode == TM_MODE_SAMPLE);
}

GtkWidget *tm_record_page_new(TmWorkspace *workspace)
{
  TmRunner *runner = tm_workspace_get_runner(workspace);
  TmRecordPage *self = g_object_new(TM_TYPE_RECORD_PAGE, NULL);
  self->workspace = g_object_ref(workspace);
  self->state = tm_window_state_new();
  if (self->state)
    recall_program(self);
  g_autofree char *current = g_get_current_dir();
  g_autofree char *shown = g_filename_display_name(current);
  gtk_entry_set_placeholder_text(GTK_ENTRY(self->folder), shown);
  gtk_spin_button_set_range(self->interval, TM_MIN_INTERVAL_US / 1e3, TM_MAX_INTERVAL_US / 1e3);
  ignore_wheel(GTK_WIDGET(self->interval));
  add_switches(self);
  refresh_flags(self);

  g_signal_connect_object(tm_workspace_get_store(workspace), "changed", G_CALLBACK(refresh_flags),
                          self, G_CONNECT_SWAPPED);
  g_signal_connect_object(runner, "checking", G_CALLBACK(refuse_if_unfit), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(runner, "started", G_CALLBACK(on_started), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(runner, "changed", G_CALLBACK(on_runner_changed), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(runner, "output", G_CALLBACK(tm_program_output_append), self->output,
                          G_CONNECT_SWAPPED);
  return GTK_WIDGET(self);
}

static void tm_record_page_finalize(GObject *object)
{
  TmRecordPage *self = TM_RECORD_PAGE(object);
  g_object_unref(self->workspace);
  g_clear_object(&self->state);
  G_OBJECT_CLASS(tm_record_page_parent_class)->finalize(object);
}

static void tm_record_page_class_init(TmRecordPageClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = tm_record_page_finalize;
  g_type_ensure(TM_TYPE_PROGRAM_OUTPUT);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/tidemark/Tidemark/record-page.ui");
  gtk_widget_class_bind_template_child(widget_class, TmRecordPage, command);
  gtk_widget_class_bind_template_child(widget_class, TmRecordPage, folder);
  gtk_widget_class_bind_template_child(widget_class, TmRecordPage, environment);
  gtk_widget_class_bind_template_child(widget_class, TmRecordPage, status);
  gtk_widget_class_bind_template_child(widget_class, TmRecordPage, live_button);
  gtk_widget_class_bind_template_child(widget_class, TmRecordPage, pause_button);
  gtk_widget_class_bind_template_child(widget_class, TmRecordPage, output);
  gtk_widget_class_bind_template_child(widget_class, TmRecordPage, mode);
  gtk_widget_class_bind_template_child(widget_class, TmRecordPage, mode_note);
  gtk_widget_class_bind_template_child(widget_class, TmRecordPage, collectors_note);
  gtk_widget_class_bind_template_child(widget_class, TmRecordPage, interval);
  gtk_widget_class_bind_template_child(widget_class, TmRecordPage, before_switches);
  gtk_widget_class_bind_template_callback(widget_class, on_activated);
  gtk_widget_class_bind_template_callback(widget_class, on_browse);
  gtk_widget_class_bind_template_callback(widget_class, on_flag_edited);
  gtk_widget_class_bind_template_callback(widget_class, on_program_edited);
  gtk_widget_class_bind_template_callback(widget_class, show_interval);
}

static void tm_record_page_init(TmRecordPage *self)
{
  self->refreshing = TRUE; /* until the flags have been filled in */
  gtk_widget_init_template(GTK_WIDGET(self));
}
