#include "launch/tune/trial.h"

#include "core/error.h"
#include "core/method-name.h"
#include "core/reader/session-file.h"
#include "launch/recovery.h"

#include <gio/gfiledescriptorbased.h>
#include <glib/gi18n.h>

#define KEPT_OUTPUT 600
#define SECONDS_BEFORE_KILL 5

typedef struct {
  TmRecording *recording;
  GString *output; /* its end */
  gboolean finished;
} Trial;

static void keep_output(Trial *trial, const char *text)
{
  g_string_append(trial->output, text);
  if (trial->output->len > KEPT_OUTPUT) {
    const char *cut = trial->output->str + trial->output->len - KEPT_OUTPUT;
    g_string_erase(trial->output, 0, g_utf8_find_next_char(cut, NULL) - trial->output->str);
  }
}

static void finish(Trial *trial)
{
  trial->finished = TRUE;
}

static gboolean kill_program(gpointer trial)
{
  tm_recording_stop(((Trial *)trial)->recording);
  return G_SOURCE_REMOVE;
}

/* Returns the timer that kills it. */
static GSource *stop_program(Trial *trial, GMainContext *context)
{
  tm_recording_stop(trial->recording);
  GSource *killer = g_timeout_source_new_seconds(SECONDS_BEFORE_KILL);
  g_source_set_callback(killer, kill_program, trial, NULL);
  g_source_attach(killer, context);
  return killer;
}

static void wake(GCancellable *cancellable, gpointer context)
{
  g_main_context_wakeup(context);
}

/* GLib 2.74's own source for a cancellable leaks if it is dropped while another thread cancels. */
static void wait_for_end(Trial *trial, GCancellable *cancellable)
{
  GMainContext *context = g_main_context_get_thread_default();
  g_autoptr(GSource) killer = NULL;
  g_signal_connect_swapped(trial->recording, "output", G_CALLBACK(keep_output), trial);
  g_signal_connect_swapped(trial->recording, "finished", G_CALLBACK(finish), trial);
  gulong waker =
      cancellable ? g_cancellable_connect(cancellable, G_CALLBACK(wake), context, NULL) : 0;
  while (!trial->finished) {
    if (!killer && g_cancellable_is_cancelled(cancellable))
      killer = stop_program(trial, context);
    else
      g_main_context_iteration(context, TRUE);
  }
  g_cancellable_disconnect(cancellable, waker);
  if (killer)
    g_source_destroy(killer);
  g_signal_handlers_disconnect_by_data(trial->recording, trial);
}

static void explain_failure(const Trial *trial, int status, GError **error)
{
  g_autoptr(GString) message = g_string_new(NULL);
  g_string_printf(message, _("The program ended with status %d, so its run cannot be measured."),
                  status);
  g_auto(GStrv) lines = g_strsplit(g_strstrip(trial->output->str), "\n", -1);
  for (char **line = lines; *line; line++) {
    g_autofree char *printable = tm_printable_text(g_strstrip(*line));
    g_string_append_printf(message, "\n%s", printable);
  }
  g_set_error_literal(error, TM_ERROR, TM_ERROR_LAUNCH, message->str);
}

static TmSession *read_result(const Trial *trial, GCancellable *cancellable, GError **error)
{
  const GError *problem = tm_recording_get_problem(trial->recording);
  int status = tm_recording_get_exit_status(trial->recording);
  if (g_cancellable_set_error_if_cancelled(cancellable, error))
    return NULL;
  if (problem) {
    g_propagate_error(error, g_error_copy(problem));
    return NULL;
  }
  if (status != 0) {
    explain_failure(trial, status, error);
    return NULL;
  }
  g_autoptr(GFile) file = g_file_new_for_path(tm_recording_get_path(trial->recording));
  g_autoptr(GFileInputStream) input = g_file_read(file, cancellable, error);
  if (!input)
    return NULL;
  int fd = g_file_descriptor_based_get_fd(G_FILE_DESCRIPTOR_BASED(input));
  return tm_session_file_read(fd, TM_ALL_TIME, &(TmProgress){cancellable}, error);
}

static gboolean was_received(const TmSession *session, const char *setting)
{
  for (guint i = 0; i < session->processes->len; i++) {
    GStrv tuning = tm_session_process(session, i)->tuning;
    if (tuning && g_strv_contains((const char *const *)tuning, setting))
      return TRUE;
  }
  return FALSE;
}

static gboolean check_session(const TmSession *session, const GPtrArray *settings, GError **error)
{
  if (!session->complete) {
    g_set_error_literal(error, TM_ERROR, TM_ERROR_LAUNCH, _("The recording was cut short."));
    return FALSE;
  }
  for (guint i = 0; settings && i < settings->len; i++) {
    if (!was_received(session, settings->pdata[i])) {
      g_set_error(error, TM_ERROR, TM_ERROR_LAUNCH, _("The command itself overrides %s."),
                  (const char *)settings->pdata[i]);
      return FALSE;
    }
  }
  return TRUE;
}

static GStrv add_settings(const char *const *environment, const GPtrArray *settings)
{
  GStrv merged = environment ? g_strdupv((char **)environment) : g_new0(char *, 1);
  for (guint i = 0; settings && i < settings->len; i++) {
    g_auto(GStrv) parts = g_strsplit(settings->pdata[i], "=", 2);
    merged = g_environ_setenv(merged, parts[0], parts[1], TRUE);
  }
  return merged;
}

TmSession *tm_trial_run(const TmLaunch *launch, const GPtrArray *settings,
                        GCancellable *cancellable, GError **error)
{
  g_auto(GStrv) environment = add_settings(launch->environment, settings);
  TmLaunch quiet = {.command = launch->command,
                    .working_folder = launch->working_folder,
                    .environment = (const char *const *)environment,
                    .settings = launch->settings,
                    .output = launch->output,
                    .io = TM_PROGRAM_IO_CAPTURE};
  g_autoptr(GMainContext) context = g_main_context_new();
  g_autoptr(GMainContextPusher) pusher G_GNUC_UNUSED = g_main_context_pusher_new(context);
  g_autoptr(TmRecording) recording = tm_recording_start(&quiet, error);
  if (!recording)
    return NULL;

  g_autoptr(GString) output = g_string_new(NULL);
  Trial trial = {recording, output};
  wait_for_end(&trial, cancellable);
  g_autoptr(TmSession) session = read_result(&trial, cancellable, error);
  tm_unsaved_discard(tm_recording_get_path(recording));
  return session && check_session(session, settings, error) ? g_steal_pointer(&session) : NULL;
}
