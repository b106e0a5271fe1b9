#include "ui/pages/record/program-rows.h"

#include "launch/script.h"
#include "settings/program-text.h"
#include "ui/pages/record/fill-in.h"
#include "ui/widgets/file-chooser.h"
#include "ui/widgets/window-state.h"

#include <glib/gi18n.h>

struct _TmProgramRows {
  AdwBin parent_instance;
  GtkEditable *command, *folder, *environment;
  GtkWidget *default_folder, *environment_hint;
  TmWorkspace *workspace;
  gboolean has_refused;
  GSettings *state; /* may be NULL */
};

G_DEFINE_FINAL_TYPE(TmProgramRows, tm_program_rows, ADW_TYPE_BIN)

static guint refused_signal;

static void on_edited(TmProgramRows *self)
{
  TmProgram program = {
      tm_command_from_text(gtk_editable_get_text(self->command), NULL),
      tm_folder_from_text(gtk_editable_get_text(self->folder)),
      tm_environment_from_text(gtk_editable_get_text(self->environment), NULL),
  };
  if (!program.environment) /* running without it would measure something else */
    g_clear_pointer(&program.command, g_strfreev);
  tm_runner_take_program(tm_workspace_get_runner(self->workspace), program);
  if (self->has_refused)
    g_signal_emit(self, refused_signal, 0, NULL);
  self->has_refused = FALSE;
  gtk_widget_set_visible(self->default_folder, !*gtk_editable_get_text(self->folder));
  gtk_widget_set_visible(self->environment_hint, !*gtk_editable_get_text(self->environment));
}

static gboolean refuse(TmProgramRows *self, GtkEditable *field, const char *reason)
{
  tm_workspace_show_page(self->workspace, "record");
  self->has_refused = TRUE;
  g_signal_emit(self, refused_signal, 0, reason);
  gtk_widget_grab_focus(GTK_WIDGET(field));
  return TRUE;
}

static gboolean refuse_if_unfit(TmProgramRows *self, TmRunner *runner)
{
  if (tm_runner_get_choice(runner).pid)
    return FALSE;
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

static void remember_program(TmProgramRows *self)
{
  if (self->state)
    g_settings_set(self->state, "last-program", "(sss)", gtk_editable_get_text(self->command),
                   gtk_editable_get_text(self->folder), gtk_editable_get_text(self->environment));
}

static void recall_program(TmProgramRows *self)
{
  g_autofree char *command = NULL, *folder = NULL, *environment = NULL;
  g_settings_get(self->state, "last-program", "(sss)", &command, &folder, &environment);
  tm_fill_in(self->command, command);
  tm_fill_in(self->folder, folder);
  tm_fill_in(self->environment, environment);
}

static void on_folder_chosen(gpointer self, const char *const *paths)
{
  g_autofree char *folder = paths ? g_filename_display_name(paths[0]) : NULL;
  if (folder)
    gtk_editable_set_text(TM_PROGRAM_ROWS(self)->folder, folder);
}

static void choose_folder(GtkWidget *self)
{
  tm_choose_files(self, TM_CHOOSE_FOLDER, _("Choose the Working Folder"), NULL, on_folder_chosen);
}

static void on_script_chosen(gpointer owner, const char *const *paths)
{
  TmProgramRows *self = owner;
  if (!paths)
    return;
  g_auto(TmScriptRun) run = tm_script_run(paths[0]);
  gtk_editable_set_text(self->folder, run.folder);
  gtk_editable_set_text(self->command, run.command);
  gtk_widget_grab_focus(GTK_WIDGET(self->command));
  gtk_editable_set_position(self->command, -1);
}

static void choose_script(GtkWidget *self)
{
  tm_choose_files(self, TM_CHOOSE_FILE, _("Choose a Ruby Script"), NULL, on_script_chosen);
}

static void start(GtkWidget *self)
{
  gtk_widget_activate_action(self, "win.start", NULL);
}

void tm_program_rows_follow(TmProgramRows *self, TmWorkspace *workspace)
{
  TmRunner *runner = tm_workspace_get_runner(workspace);
  self->workspace = workspace;
  self->state = tm_window_state_new();
  if (self->state)
    recall_program(self);
  g_autofree char *current = g_get_current_dir();
  g_autofree char *shown = g_filename_display_name(current);
  gtk_label_set_text(GTK_LABEL(self->default_folder), shown);
  g_signal_connect_object(runner, "checking", G_CALLBACK(refuse_if_unfit), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(runner, "started", G_CALLBACK(remember_program), self, G_CONNECT_SWAPPED);
}

static void tm_program_rows_finalize(GObject *object)
{
  g_clear_object(&TM_PROGRAM_ROWS(object)->state);
  G_OBJECT_CLASS(tm_program_rows_parent_class)->finalize(object);
}

static void tm_program_rows_class_init(TmProgramRowsClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = tm_program_rows_finalize;
  refused_signal = g_signal_new("refused", TM_TYPE_PROGRAM_ROWS, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/tidemark/Tidemark/program-rows.ui");
  gtk_widget_class_bind_template_child(widget_class, TmProgramRows, command);
  gtk_widget_class_bind_template_child(widget_class, TmProgramRows, folder);
  gtk_widget_class_bind_template_child(widget_class, TmProgramRows, environment);
  gtk_widget_class_bind_template_child(widget_class, TmProgramRows, default_folder);
  gtk_widget_class_bind_template_child(widget_class, TmProgramRows, environment_hint);
  gtk_widget_class_bind_template_callback(widget_class, choose_folder);
  gtk_widget_class_bind_template_callback(widget_class, choose_script);
  gtk_widget_class_bind_template_callback(widget_class, on_edited);
  gtk_widget_class_bind_template_callback(widget_class, start);
}

static void tm_program_rows_init(TmProgramRows *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
