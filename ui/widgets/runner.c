#include "ui/widgets/runner.h"

#include "core/reader/session-file.h"

#include <glib/gi18n.h>

struct _TmRunner {
  GObject parent_instance;
  TmSettingsStore *store;
  TmProgram program;
  TmRubyChoice choice;
  GCancellable *reaching; /* while the chosen program is being reached */
  TmRecording *recording; /* the latest */
  gboolean running, paused, stopping, failed;
  char *status;
};

G_DEFINE_FINAL_TYPE(TmRunner, tm_runner, G_TYPE_OBJECT)

static guint checking_signal, started_signal, output_signal, ended_signal, changed_signal,
    finished_signal, chosen_signal;

static void set_status(TmRunner *self, const char *status, gboolean failed)
{
  g_free(self->status);
  self->status = g_strdup(status);
  self->failed = failed;
  g_signal_emit(self, changed_signal, 0);
}

static void show_running(TmRunner *self)
{
  if (self->stopping && self->choice.pid)
    set_status(self, _("Ending the recording…"), FALSE);
  else if (!self->recording)
    set_status(self, _("Reaching the program…"), FALSE);
  else if (self->stopping)
    set_status(self, _("Waiting for the program to end. Press Stop again to kill it."), FALSE);
  else
    set_status(self, self->paused ? _("Paused. The program is still running.") : _("Recording…"),
               FALSE);
}

static void on_output(TmRunner *self, const char *text)
{
  g_signal_emit(self, output_signal, 0, text);
}

static char *describe_ending(TmRunner *self, int status)
{
  int signal = tm_recording_get_signal(self->recording);
  if (self->choice.pid)
    return g_strdup(self->stopping ? _("Recording has ended, and the program runs on.")
                                   : _("Recording has ended."));
  if (self->stopping)
    return g_strdup_printf(_("The program was stopped, with exit status %d."), status);
  if (!signal)
    return g_strdup_printf(_("The program ended with exit status %d."), status);
  g_autofree char *name = tm_signal_name(signal);
  return g_strdup_printf(_("The program was ended by signal %s, with exit status %d."), name,
                         status);
}

static void on_finished(TmRunner *self)
{
  const GError *problem = tm_recording_get_problem(self->recording);
  int status = tm_recording_get_exit_status(self->recording);
  g_autofree char *ending = describe_ending(self, status);
  g_autofree char *text = g_strjoin(" ", ending, problem ? problem->message : NULL, NULL);

  g_signal_emit(self, ended_signal, 0);
  self->running = self->paused = FALSE;
  set_status(self, text, problem || (status != 0 && !self->stopping && !self->choice.pid));
  g_signal_emit(self, finished_signal, 0);
}

const TmProgram *tm_runner_get_program(TmRunner *self)
{
  return &self->program;
}

void tm_runner_take_program(TmRunner *self, TmProgram program)
{
  g_strfreev(self->program.command);
  g_free(self->program.working_folder);
  g_strfreev(self->program.environment);
  self->program = program;
}

gboolean tm_runner_can_start(TmRunner *self)
{
  gboolean refused = FALSE;
  g_signal_emit(self, checking_signal, 0, &refused);
  return !refused;
}

static void fail_to_start(TmRunner *self, const GError *error)
{
  self->running = self->paused = FALSE;
  set_status(self, error->message, !self->stopping);
  g_signal_emit(self, finished_signal, 0);
}

static void follow(TmRunner *self, TmRecording *recording)
{
  g_set_object(&self->recording, recording);
  g_signal_connect_object(recording, "output", G_CALLBACK(on_output), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(recording, "finished", G_CALLBACK(on_finished), self, G_CONNECT_SWAPPED);
  self->running = TRUE;
  g_signal_emit(self, started_signal, 0);
  show_running(self);
}

static void launch_program(TmRunner *self, const TmSettings *settings)
{
  TmLaunch launch = {
      .command = (const char *const *)self->program.command,
      .working_folder = self->program.working_folder,
      .environment = (const char *const *)self->program.environment,
      .settings = settings,
      .io = TM_PROGRAM_IO_CAPTURE,
  };
  g_autoptr(GError) error = NULL;
  g_autoptr(TmRecording) recording = tm_recording_start(&launch, &error);
  if (recording)
    follow(self, recording);
  else
    fail_to_start(self, error);
}

/* On a worker thread. */
static void reach(GTask *task, gpointer runner, gpointer settings, GCancellable *cancellable)
{
  TmRubyChoice choice = TM_RUNNER(runner)->choice;
  TmLaunch launch = {.attach_to = choice.pid,
                     .settings = settings,
                     .io = TM_PROGRAM_IO_CAPTURE,
                     .cancellable = cancellable};
  GError *error = NULL;
  TmRecording *recording =
      tm_ruby_choice_check(choice, &error) ? tm_recording_start(&launch, &error) : NULL;
  if (recording)
    g_task_return_pointer(task, recording, g_object_unref);
  else
    g_task_return_error(task, error);
}

static void on_reached(GObject *runner, GAsyncResult *task, gpointer unused)
{
  TmRunner *self = TM_RUNNER(runner);
  g_autoptr(GError) error = NULL;
  g_autoptr(TmRecording) recording = g_task_propagate_pointer(G_TASK(task), &error);
  g_clear_object(&self->reaching);
  if (!recording) {
    fail_to_start(self, error);
    return;
  }
  follow(self, recording);
  if (tm_recording_is_finished(recording))
    on_finished(self);
  else if (self->stopping)
    tm_recording_stop(recording);
}

/* Takes `settings`. */
static void reach_chosen_program(TmRunner *self, TmSettings *settings)
{
  self->reaching = g_cancellable_new();
  g_autoptr(GTask) task = g_task_new(self, self->reaching, on_reached, NULL);
  /* A recording that began all the same has to be stopped. */
  g_task_set_check_cancellable(task, FALSE);
  g_task_set_task_data(task, settings, (GDestroyNotify)tm_settings_free);
  g_task_run_in_thread(task, reach);
  g_clear_object(&self->recording);
  self->running = TRUE;
  show_running(self);
}

void tm_runner_start(TmRunner *self)
{
  g_return_if_fail(!self->running && (self->choice.pid || self->program.command));
  /* What was typed before the run must not be announced as an edit made during it. */
  tm_settings_store_end_typing(self->store);
  g_autoptr(TmSettings) settings =
      tm_settings_without_blank_rows(tm_settings_store_get(self->store));
  self->paused = settings->starts_paused;
  self->stopping = FALSE;
  if (self->choice.pid)
    reach_chosen_program(self, g_steal_pointer(&settings));
  else
    launch_program(self, settings);
}

void tm_runner_stop(TmRunner *self)
{
  if (!self->running)
    return;
  self->stopping = TRUE;
  show_running(self);
  if (self->recording)
    tm_recording_stop(self->recording);
  else
    g_cancellable_cancel(self->reaching);
}

void tm_runner_toggle_pause(TmRunner *self)
{
  if (!self->running || !self->recording)
    return;
  self->paused = !self->paused;
  tm_recording_set_paused(self->recording, self->paused);
  show_running(self);
}

TmRubyChoice tm_runner_get_choice(TmRunner *self)
{
  return self->choice;
}

void tm_runner_set_choice(TmRunner *self, TmRubyChoice choice)
{
  g_return_if_fail(!self->running);
  self->choice = choice;
  g_signal_emit(self, chosen_signal, 0);
}

TmRecording *tm_runner_get_recording(TmRunner *self)
{
  return self->recording;
}

gboolean tm_runner_is_running(TmRunner *self)
{
  return self->running;
}

gboolean tm_runner_is_paused(TmRunner *self)
{
  return self->paused;
}

const char *tm_runner_get_status(TmRunner *self)
{
  return self->status;
}

gboolean tm_runner_has_failed(TmRunner *self)
{
  return self->failed;
}

TmRunner *tm_runner_new(TmSettingsStore *store)
{
  TmRunner *self = g_object_new(TM_TYPE_RUNNER, NULL);
  self->store = g_object_ref(store);
  return self;
}

static void tm_runner_finalize(GObject *object)
{
  TmRunner *self = TM_RUNNER(object);
  g_clear_object(&self->recording);
  g_object_unref(self->store);
  tm_runner_take_program(self, (TmProgram){0});
  g_free(self->status);
  G_OBJECT_CLASS(tm_runner_parent_class)->finalize(object);
}

static guint new_signal(const char *name, guint n_texts)
{
  return g_signal_new(name, TM_TYPE_RUNNER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                      n_texts, G_TYPE_STRING | G_SIGNAL_TYPE_STATIC_SCOPE);
}

static void tm_runner_class_init(TmRunnerClass *class)
{
  G_OBJECT_CLASS(class)->finalize = tm_runner_finalize;
  checking_signal = g_signal_new("checking", TM_TYPE_RUNNER, G_SIGNAL_RUN_LAST, 0,
                                 g_signal_accumulator_true_handled, NULL, NULL, G_TYPE_BOOLEAN, 0);
  started_signal = new_signal("started", 0);
  output_signal = new_signal("output", 1);
  ended_signal = new_signal("ended", 0);
  changed_signal = new_signal("changed", 0);
  chosen_signal = new_signal("chosen", 0);
  finished_signal = new_signal("finished", 0);
}

static void tm_runner_init(TmRunner *self)
{
}
