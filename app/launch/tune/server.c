#include "launch/tune/server.h"

#include "core/error.h"
#include "launch/tune/last-words.h"

#include <glib/gi18n.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

enum {
  READY_PATIENCE_SECONDS = 300,
  RETRY_PERIOD_US = 100000,
  LOOK_PERIOD_MS = 50,
  READ_SIZE = 4096,
  STATUS_NOT_RUNNABLE = 126, /* the shell's own */
  STATUS_NOT_FOUND = 127,
};

typedef struct {
  const TmLaunch *launch;
  TmRecording *server;
  GCancellable *cancellable;
  gint64 deadline; /* monotonic µs */
} Driver;

/* One run of a shell command. */
typedef struct {
  GString *output;
  GCancellable *reading;
  gboolean has_exited, is_read;
  int status;
} Step;

static double unix_seconds(void)
{
  return (double)g_get_real_time() / G_USEC_PER_SEC;
}

static gboolean may_go_on(const Driver *driver, GError **error)
{
  if (g_cancellable_set_error_if_cancelled(driver->cancellable, error))
    return FALSE;
  if (tm_recording_has_exited(driver->server))
    g_set_error_literal(error, TM_ERROR, TM_ERROR_LAUNCH, _("The server ended by itself."));
  else if (g_get_monotonic_time() > driver->deadline)
    g_set_error_literal(error, TM_ERROR, TM_ERROR_LAUNCH,
                        _("The server was not ready after five minutes."));
  else
    return TRUE;
  return FALSE;
}

static void iterate(void)
{
  g_main_context_iteration(g_main_context_get_thread_default(), TRUE);
}

static void on_exited(GObject *process, GAsyncResult *result, gpointer data)
{
  Step *step = data;
  step->has_exited = TRUE;
  step->status = g_subprocess_get_if_exited(G_SUBPROCESS(process))
                     ? g_subprocess_get_exit_status(G_SUBPROCESS(process))
                     : 128 + g_subprocess_get_term_sig(G_SUBPROCESS(process));
}

static void read_on(GInputStream *stream, Step *step);

static void on_read(GObject *stream, GAsyncResult *result, gpointer data)
{
  Step *step = data;
  g_autoptr(GBytes) bytes = g_input_stream_read_bytes_finish(G_INPUT_STREAM(stream), result, NULL);
  step->is_read = !bytes || g_bytes_get_size(bytes) == 0;
  if (step->is_read)
    return;
  g_autofree char *text =
      g_utf8_make_valid(g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes));
  tm_last_words_add(step->output, text);
  read_on(G_INPUT_STREAM(stream), step);
}

static void read_on(GInputStream *stream, Step *step)
{
  g_input_stream_read_bytes_async(stream, READ_SIZE, G_PRIORITY_DEFAULT, step->reading, on_read,
                                  step);
}

static void lead_a_group(gpointer unused)
{
  setsid();
}

static GSubprocess *spawn(const TmLaunch *launch, const char *command, GError **error)
{
  g_autoptr(GSubprocessLauncher) launcher =
      g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_MERGE);
  g_subprocess_launcher_set_child_setup(launcher, lead_a_group, NULL, NULL);
  g_subprocess_launcher_set_cwd(launcher, launch->working_folder);
  for (const char *const *item = launch->environment; item && *item; item++) {
    g_auto(GStrv) parts = g_strsplit(*item, "=", 2);
    if (parts[0] && parts[1])
      g_subprocess_launcher_setenv(launcher, parts[0], parts[1], TRUE);
  }
  return g_subprocess_launcher_spawn(launcher, error, "/bin/sh", "-c", command, NULL);
}

static void kill_group(GSubprocess *process)
{
  const char *id = g_subprocess_get_identifier(process);
  if (id)
    kill((pid_t)-g_ascii_strtoll(id, NULL, 10), SIGKILL);
}

/* What it left in the background may hold the pipe open. */
static void read_the_rest(Step *step)
{
  gint64 until = g_get_monotonic_time() + RETRY_PERIOD_US;
  while (!step->is_read) {
    if (g_get_monotonic_time() > until)
      g_cancellable_cancel(step->reading);
    iterate();
  }
}

/* Returns its exit status, or -1 with an error if it could not run to its end. */
static int run_step(const Driver *driver, const char *command, GString *output, GError **error)
{
  g_autoptr(GSubprocess) process = spawn(driver->launch, command, error);
  if (!process)
    return -1;
  g_autoptr(GCancellable) reading = g_cancellable_new();
  Step step = {g_string_truncate(output, 0), reading};
  read_on(g_subprocess_get_stdout_pipe(process), &step);
  g_subprocess_wait_async(process, NULL, on_exited, &step);
  gboolean is_wanted = TRUE;
  while (!step.has_exited) {
    if (is_wanted && !(is_wanted = may_go_on(driver, error)))
      kill_group(process);
    iterate();
  }
  read_the_rest(&step);
  return is_wanted ? step.status : -1;
}

static gboolean await_readiness(Driver driver, const char *command, GError **error)
{
  g_autoptr(GString) output = g_string_new(NULL);
  driver.deadline = g_get_monotonic_time() + (gint64)READY_PATIENCE_SECONDS * G_USEC_PER_SEC;
  for (;;) {
    int status = run_step(&driver, command, output, error);
    if (status <= 0)
      return status == 0;
    if (status == STATUS_NOT_RUNNABLE || status == STATUS_NOT_FOUND) {
      g_set_error_literal(error, TM_ERROR, TM_ERROR_USAGE, _("The ready command cannot be run."));
      tm_last_words_quote(output, error);
      return FALSE;
    }
    for (gint64 next = g_get_monotonic_time() + RETRY_PERIOD_US; g_get_monotonic_time() < next;)
      iterate();
  }
}

static gboolean apply_load(const Driver *driver, const TmServerCommands *commands, GError **error)
{
  g_autoptr(GString) output = g_string_new(NULL);
  int status = run_step(driver, commands->load, output, error);
  if (status <= 0)
    return status == 0 && may_go_on(driver, error);
  g_set_error(error, TM_ERROR, TM_ERROR_LAUNCH,
              commands->ready ? _("The load command ended with status %d.")
                              : _("The load command ended with status %d. If the server had not "
                                  "started yet, give a ready command too."),
              status);
  tm_last_words_quote(output, error);
  return FALSE;
}

static gboolean drive(const Driver *driver, const TmServerCommands *commands, TmInterval *measured,
                      GError **error)
{
  if ((commands->ready && !await_readiness(*driver, commands->ready, error)) ||
      (commands->load && !apply_load(driver, commands, error)))
    return FALSE;
  *measured = (TmInterval){unix_seconds(), INFINITY};
  if (!commands->load)
    return TRUE;
  gboolean is_loaded = apply_load(driver, commands, error);
  measured->end = unix_seconds();
  return is_loaded;
}

static gboolean keep_ticking(gpointer unused)
{
  return G_SOURCE_CONTINUE;
}

gboolean tm_server_drive(const TmServerCommands *commands, const TmLaunch *launch,
                         TmRecording *server, TmInterval *measured, GCancellable *cancellable,
                         GError **error)
{
  g_autoptr(GSource) clock = g_timeout_source_new(LOOK_PERIOD_MS);
  g_source_set_callback(clock, keep_ticking, NULL, NULL);
  g_source_attach(clock, g_main_context_get_thread_default());
  gboolean is_done =
      drive(&(Driver){launch, server, cancellable, G_MAXINT64}, commands, measured, error);
  g_source_destroy(clock);
  return is_done;
}

/* kill() would also find orphans that have ended, where nobody reaps them. */
static gboolean has_living_member(GPid group)
{
  g_autoptr(GDir) processes = g_dir_open("/proc", 0, NULL);
  for (const char *name; processes && (name = g_dir_read_name(processes));) {
    GPid pid = (GPid)g_ascii_strtoll(name, NULL, 10);
    g_autofree char *path = g_build_filename("/proc", name, "status", NULL);
    g_autofree char *status = NULL;
    if (pid > 0 && getpgid(pid) == group && g_file_get_contents(path, &status, NULL, NULL) &&
        !strstr(status, "\nState:\tZ"))
      return TRUE;
  }
  return FALSE;
}

void tm_server_await_group(GPid group, guint seconds, GCancellable *cancellable)
{
  gint64 deadline = g_get_monotonic_time() + (gint64)seconds * G_USEC_PER_SEC;
  while (has_living_member(group)) {
    if (g_cancellable_is_cancelled(cancellable) || g_get_monotonic_time() > deadline) {
      kill(-group, SIGKILL);
      return;
    }
    g_usleep(RETRY_PERIOD_US);
  }
}
