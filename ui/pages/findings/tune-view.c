#include "ui/pages/findings/tune-view.h"

#include "analysis/common.h"
#include "launch/tune/tune.h"
#include "settings/program-text.h"
#include "ui/widgets/job.h"
#include "ui/widgets/sheets/sheet-view.h"

#include <glib/gi18n.h>

struct _TmTuneView {
  GtkBox parent_instance;
  GtkWidget *form, *start;
  GtkEditable *command, *folder, *environment, *ready, *load;
  GtkSpinButton *runs;
  GtkLabel *plan, *inherited, *status;
  TmJob *job;
  TmSheetView *result;

  TmWorkspace *workspace; /* the page keeps it alive */
  gboolean stale;         /* the form is about an earlier session */
};

G_DEFINE_FINAL_TYPE(TmTuneView, tm_tune_view, GTK_TYPE_BOX)

/* Counted by references. Owns what its request borrows. */
typedef struct {
  TmTuneRequest request;
  GStrv command, environment;
  char *folder, *ready, *load;
  TmSettings *settings;
  GWeakRef view;
  GMutex lock; /* for `news` */
  char *news;
} Order;

static void clear_order(gpointer data)
{
  Order *order = data;
  g_strfreev(order->command);
  g_strfreev(order->environment);
  g_free(order->folder);
  g_free(order->ready);
  g_free(order->load);
  tm_settings_free(order->settings);
  g_weak_ref_clear(&order->view);
  g_mutex_clear(&order->lock);
  g_free(order->news);
}

static void release_order(gpointer order)
{
  g_atomic_rc_box_release_full(order, clear_order);
}

static void show_status(TmTuneView *self, const char *text)
{
  gtk_label_set_text(self->status, text);
  gtk_widget_set_visible(GTK_WIDGET(self->status), *text != '\0');
}

static gboolean show_news(gpointer data)
{
  Order *order = data;
  g_autoptr(TmTuneView) self = g_weak_ref_get(&order->view);
  g_mutex_lock(&order->lock);
  if (self && tm_job_is_running(self->job))
    show_status(self, order->news);
  g_mutex_unlock(&order->lock);
  return G_SOURCE_REMOVE;
}

static void report(guint number, guint total, const char *label, gpointer data)
{
  Order *order = data;
  g_mutex_lock(&order->lock);
  g_free(order->news);
  order->news = tm_tune_describe_run(number, total, label);
  g_mutex_unlock(&order->lock);
  g_idle_add_full(G_PRIORITY_DEFAULT, show_news, g_atomic_rc_box_acquire(order), release_order);
}

static const char *first_collect(const TmSettings *settings)
{
  for (guint i = 0; settings && i < settings->collectors->len; i++) {
    const TmCollector *collector = tm_settings_collector(settings, i);
    if (collector->enabled && collector->status == TM_STATUS_COLLECT && *collector->name)
      return collector->name;
  }
  return NULL;
}

/* The session's, unless only the saved ones can measure latency. */
static const TmSettings *choose_settings(TmTuneView *self)
{
  const TmSession *session = tm_workspace_get_session(self->workspace);
  const TmSettings *saved = tm_settings_store_get(tm_workspace_get_store(self->workspace));
  const TmSettings *own = session ? session->settings : NULL;
  return own && (first_collect(own) || !first_collect(saved)) ? own : saved;
}

/* A session keeps only Ruby's tuning variables; the Record page may know the rest. */
static GStrv choose_environment(TmTuneView *self, GStrv command)
{
  const TmSession *session = tm_workspace_get_session(self->workspace);
  const TmProgram *program = tm_runner_get_program(tm_workspace_get_runner(self->workspace));
  gboolean is_page_command =
      program->command && g_strv_equal((const char **)program->command, (const char **)command);
  GStrv environment = is_page_command ? g_strdupv(program->environment) : NULL;
  GStrv tuning = session && session->processes->len ? tm_session_process(session, 0)->tuning : NULL;
  for (; tuning && *tuning; tuning++) {
    g_auto(GStrv) parts = g_strsplit(*tuning, "=", 2);
    if (parts[0] && parts[1] && g_str_has_prefix(parts[0], "RUBY_GC_"))
      environment = g_environ_setenv(environment, parts[0], parts[1], TRUE);
  }
  return environment;
}

/* NAME=value words, as the field takes them. */
static char *suggest_environment(TmTuneView *self, GStrv command)
{
  g_auto(GStrv) environment = command ? choose_environment(self, command) : NULL;
  return environment ? tm_command_to_text((const char **)environment) : g_strdup("");
}

static void explain_inheritance(TmTuneView *self)
{
  g_auto(GStrv) environment =
      tm_environment_from_text(gtk_editable_get_text(self->environment), NULL);
  g_autoptr(GPtrArray) variables = tm_tune_own_variables((const char **)environment);
  g_autofree char *list = g_strjoinv(" ", (char **)variables->pdata);
  g_autofree char *text = g_strdup_printf(
      _("The baseline runs with this, and also inherits from Tidemark’s own environment: %s"),
      list);
  gtk_label_set_text(
      self->inherited,
      variables->len > 0
          ? text
          : _("The baseline runs with this, and inherits no other RUBY_GC_* variable."));
}

/* NULL if it is blank. */
static char *read_shell_command(GtkEditable *field)
{
  g_autofree char *command = g_strstrip(g_strdup(gtk_editable_get_text(field)));
  return *command ? g_steal_pointer(&command) : NULL;
}

static void explain_plan(TmTuneView *self)
{
  if (!self->workspace)
    return;
  guint most = tm_tune_max_runs((guint)gtk_spin_button_get_value_as_int(self->runs));
  g_autofree char *count = tm_format_value(most, TM_UNIT_COUNT);
  g_autoptr(GString) text = g_string_new(NULL);
  g_autofree char *load = read_shell_command(self->load);
  tm_say(text,
         load ? ngettext("The server will start up to %s time. It gets the load twice, the first "
                         "time to warm up.",
                         "The server will start up to %s times. It gets the load twice, the first "
                         "time to warm up.",
                         most)
              : ngettext("The command will run up to %s time, and must end by itself.",
                         "The command will run up to %s times, and must end by itself.", most),
         count);
  if (first_collect(choose_settings(self)))
    tm_say(text, "%s", _("Latency is that of the Collect method in which it spends most time."));
  else if (!load)
    tm_say(text, "%s", _("To measure latency too, first add a Collect collector."));
  gtk_label_set_text(self->plan, text->str);
  explain_inheritance(self);
  gtk_widget_set_sensitive(self->start, *gtk_editable_get_text(self->command) != '\0');
}

static void fill_form(TmTuneView *self)
{
  const TmSession *session = tm_workspace_get_session(self->workspace);
  const TmProgram *program = tm_runner_get_program(tm_workspace_get_runner(self->workspace));
  /* That of a program which was already running may be only the title that it had given itself. */
  gboolean has_own = session && session->command &&
                     !(session->processes->len > 0 && tm_session_process(session, 0)->joined_late);
  GStrv command = has_own ? session->command : program->command;
  const char *folder = has_own ? session->working_folder : program->working_folder;
  if (self->stale && !tm_job_is_running(self->job)) {
    g_autofree char *line = command ? tm_command_to_text((const char **)command) : g_strdup("");
    g_autofree char *environment = suggest_environment(self, command);
    gtk_editable_set_text(self->command, line);
    gtk_editable_set_text(self->environment, environment);
    gtk_editable_set_text(self->folder, folder ? folder : "");
    tm_sheet_view_take(self->result, NULL);
    show_status(self, "");
    self->stale = !command;
  }
  explain_plan(self);
}

static gpointer tune(gpointer order, TmProgress *progress, GError **error)
{
  g_autoptr(TmTuning) tuning = tm_tune(&((Order *)order)->request, progress, error);
  TmSheet *sheet = tuning ? tm_sheet_new() : NULL;
  if (tuning)
    tm_tuning_describe(tuning, sheet);
  return sheet;
}

static void on_tuned(gpointer owner, gpointer sheet, const GError *error)
{
  TmTuneView *self = owner;
  gboolean cancelled = g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  show_status(self, cancelled ? _("Tuning was cancelled.") : error ? error->message : "");
  tm_sheet_view_take(self->result, sheet);
  gtk_widget_set_sensitive(self->form, TRUE);
  self->stale = FALSE;
  if (!gtk_widget_get_mapped(GTK_WIDGET(self)))
    tm_workspace_toast(self->workspace, "%s", _("Tuning has ended; see Tune on the Findings page"));
}

static Order *new_order(TmTuneView *self, GStrv command, GStrv environment)
{
  Order *order = g_atomic_rc_box_new0(Order);
  order->command = command;
  order->environment = environment;
  order->folder = tm_folder_from_text(gtk_editable_get_text(self->folder));
  order->ready = read_shell_command(self->ready);
  order->load = read_shell_command(self->load);
  order->settings = tm_settings_copy(choose_settings(self));
  order->settings->mode = TM_MODE_GC;
  order->request = (TmTuneRequest){
      {(const char **)command, order->folder, (const char **)order->environment, order->settings},
      (guint)gtk_spin_button_get_value_as_int(self->runs),
      tm_workspace_get_scope(self->workspace)->all_collections,
      report,
      order,
      {order->ready, order->load}};
  g_weak_ref_init(&order->view, self);
  g_mutex_init(&order->lock);
  return order;
}

static void start(TmTuneView *self)
{
  g_autoptr(GError) error = NULL;
  g_auto(GStrv) command = tm_command_from_text(gtk_editable_get_text(self->command), &error);
  GStrv environment =
      command ? tm_environment_from_text(gtk_editable_get_text(self->environment), &error) : NULL;
  if (!environment) {
    show_status(self, error->message);
    return;
  }
  gtk_spin_button_update(self->runs);
  gtk_widget_set_sensitive(self->form, FALSE);
  tm_sheet_view_take(self->result, NULL);
  const TmJobSteps steps = {tune, on_tuned, release_order, (GDestroyNotify)tm_sheet_free};
  tm_job_run(self->job, _("Tuning…"), &steps,
             new_order(self, g_steal_pointer(&command), environment), self);
}

static void on_session_changed(TmTuneView *self, gboolean reloaded)
{
  self->stale |= !reloaded;
  if (!reloaded && gtk_widget_get_mapped(GTK_WIDGET(self)))
    fill_form(self);
}

void tm_tune_view_follow(TmTuneView *self, TmWorkspace *workspace)
{
  self->workspace = workspace;
  self->stale = TRUE;
  g_signal_connect_object(workspace, "session-changed", G_CALLBACK(on_session_changed), self,
                          G_CONNECT_SWAPPED);
}

const TmSheet *tm_tune_view_get_result(TmTuneView *self)
{
  return tm_sheet_view_get(self->result);
}

static void tm_tune_view_class_init(TmTuneViewClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  g_type_ensure(TM_TYPE_SHEET_VIEW);
  g_type_ensure(TM_TYPE_JOB);
  gtk_widget_class_set_template_from_resource(widget_class, "/org/tidemark/Tidemark/tune-view.ui");
  gtk_widget_class_bind_template_child(widget_class, TmTuneView, form);
  gtk_widget_class_bind_template_child(widget_class, TmTuneView, start);
  gtk_widget_class_bind_template_child(widget_class, TmTuneView, command);
  gtk_widget_class_bind_template_child(widget_class, TmTuneView, folder);
  gtk_widget_class_bind_template_child(widget_class, TmTuneView, environment);
  gtk_widget_class_bind_template_child(widget_class, TmTuneView, ready);
  gtk_widget_class_bind_template_child(widget_class, TmTuneView, load);
  gtk_widget_class_bind_template_child(widget_class, TmTuneView, inherited);
  gtk_widget_class_bind_template_child(widget_class, TmTuneView, runs);
  gtk_widget_class_bind_template_child(widget_class, TmTuneView, plan);
  gtk_widget_class_bind_template_child(widget_class, TmTuneView, status);
  gtk_widget_class_bind_template_child(widget_class, TmTuneView, job);
  gtk_widget_class_bind_template_child(widget_class, TmTuneView, result);
  gtk_widget_class_bind_template_callback(widget_class, explain_plan);
  gtk_widget_class_bind_template_callback(widget_class, fill_form);
  gtk_widget_class_bind_template_callback(widget_class, start);
}

static void tm_tune_view_init(TmTuneView *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  gtk_spin_button_set_range(self->runs, TM_TUNE_MIN_RUNS, TM_TUNE_MAX_RUNS);
  gtk_spin_button_set_increments(self->runs, 1, 5);
  gtk_spin_button_set_value(self->runs, TM_TUNE_DEFAULT_RUNS);
}
