#include "launch/tune/trial.h"

#include "core/error.h"
#include "core/reader/session-file.h"
#include "launch/recovery.h"
#include "launch/tune/last-words.h"

#include <gio/gfiledescriptorbased.h>
#include <glib/gi18n.h>

enum {
  SECONDS_BEFORE_KILL = 5,
  SECONDS_TO_SHUT_DOWN = 60, /* for a server that has done its work */
};

typedef struct {
  TmRecording *recording;
  GString *output; /* its end */
  GSource *killer; /* once it has been asked to stop */
  gboolean finished, was_killed;
} Run;

static void finish(Run *run)
{
  run->finished = TRUE;
}

static gboolean kill_program(gpointer data)
{
  Run *run = data;
  run->was_killed = !tm_recording_has_exited(run->recording);
  tm_recording_stop(run->recording);
  return G_SOURCE_REMOVE;
}

static void clear_killer(Run *run)
{
  if (run->killer)
    g_source_destroy(run->killer);
  g_clear_pointer(&run->killer, g_source_unref);
}

static void stop_program(Run *run, guint patience)
{
  if (!run->killer)
    tm_recording_stop(run->recording);
  clear_killer(run);
  run->killer = g_timeout_source_new_seconds(patience);
  g_source_set_callback(run->killer, kill_program, run, NULL);
  g_source_attach(run->killer, g_main_context_get_thread_default());
}

static void wake(GCancellable *cancellable, gpointer context)
{
  g_main_context_wakeup(context);
}

/* GLib 2.74's own source for a cancellable leaks if it is dropped while another thread cancels. */
static void wait_for_end(Run *run, GCancellable *cancellable)
{
  GMainContext *context = g_main_context_get_thread_default();
  gulong waker =
      cancellable ? g_cancellable_connect(cancellable, G_CALLBACK(wake), context, NULL) : 0;
  for (gboolean is_cancelled = FALSE; !run->finished;) {
    if (!is_cancelled && (is_cancelled = g_cancellable_is_cancelled(cancellable)))
      stop_program(run, SECONDS_BEFORE_KILL);
    else
      g_main_context_iteration(context, TRUE);
  }
  g_cancellable_disconnect(cancellable, waker);
}

/* `failure` is the server's commands', or NULL. A server may end as it likes once it is asked. */
static gboolean check_ending(const Run *run, const GError *failure, GError **error)
{
  const GError *problem = tm_recording_get_problem(run->recording);
  int status = tm_recording_get_exit_status(run->recording);
  gboolean was_asked = run->killer != NULL;
  if (failure && was_asked) {
    g_propagate_error(error, g_error_copy(failure));
    return FALSE;
  }
  if (problem) {
    g_propagate_error(error, g_error_copy(problem));
    return FALSE;
  }
  if (run->was_killed)
    g_set_error_literal(error, TM_ERROR, TM_ERROR_LAUNCH,
                        _("The server had not ended a minute after SIGTERM, and was killed."));
  else if (failure)
    g_set_error(error, TM_ERROR, TM_ERROR_LAUNCH,
                _("The server ended too soon, with status %d. It must stay in the foreground."),
                status);
  else if (status != 0 && !was_asked)
    g_set_error(error, TM_ERROR, TM_ERROR_LAUNCH,
                _("The program ended with status %d, so its run cannot be measured."), status);
  else
    return TRUE;
  tm_last_words_quote(run->output, error);
  return FALSE;
}

static gboolean follow(Run *run, const TmTrial *trial, TmInterval *measured,
                       GCancellable *cancellable, GError **error)
{
  g_signal_connect_swapped(run->recording, "output", G_CALLBACK(tm_last_words_add), run->output);
  g_signal_connect_swapped(run->recording, "finished", G_CALLBACK(finish), run);
  g_autoptr(GError) failure = NULL;
  if (tm_is_server(trial->server))
    tm_server_drive(trial->server, trial->launch, run->recording, measured, cancellable, &failure);
  if ((failure || trial->server->load) && !tm_recording_has_exited(run->recording))
    stop_program(run, failure ? SECONDS_BEFORE_KILL : SECONDS_TO_SHUT_DOWN);
  wait_for_end(run, cancellable);
  if (tm_is_server(trial->server))
    tm_server_await_group(tm_recording_get_pid(run->recording),
                          run->killer && !failure ? SECONDS_TO_SHUT_DOWN : SECONDS_BEFORE_KILL,
                          cancellable);
  g_signal_handlers_disconnect_by_data(run->recording, run);
  g_signal_handlers_disconnect_by_data(run->recording, run->output);
  gboolean is_good = !g_cancellable_set_error_if_cancelled(cancellable, error) &&
                     check_ending(run, failure, error);
  clear_killer(run);
  return is_good;
}

static TmSession *read_session(const char *path, GCancellable *cancellable, GError **error)
{
  g_autoptr(GFile) file = g_file_new_for_path(path);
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

TmSession *tm_trial_run(const TmTrial *trial, TmInterval *measured, GCancellable *cancellable,
                        GError **error)
{
  const TmLaunch *launch = trial->launch;
  g_auto(GStrv) environment = add_settings(launch->environment, trial->settings);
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
  *measured = TM_ALL_TIME;
  g_autoptr(TmSession) session =
      follow(&(Run){recording, output}, trial, measured, cancellable, error)
          ? read_session(tm_recording_get_path(recording), cancellable, error)
          : NULL;
  tm_unsaved_discard(tm_recording_get_path(recording));
  if (!session || !check_session(session, trial->settings, error))
    return NULL;
  measured->start -= (double)session->started_at / G_USEC_PER_SEC;
  measured->end -= (double)session->started_at / G_USEC_PER_SEC;
  return g_steal_pointer(&session);
}
