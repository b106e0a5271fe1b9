#include "cli/run-recording.h"

#include "cli/command.h"
#include "core/reader/session-file.h"
#include "launch/recording.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <glib/gi18n.h>
#include <signal.h>
#include <sys/stat.h>

/* Larger sessions are not read back just to repeat their warnings. */
#define MAX_READ_BACK (32 << 20)

static volatile sig_atomic_t program_pid;
static volatile sig_atomic_t early_signal;
static TmRecording *_Atomic under_way;

/* The terminal signals the program itself. One that a process sent to us was meant for it. */
static void pass_on(int number, siginfo_t *origin, void *context)
{
  int saved = errno;
  TmRecording *recording = under_way;
  if (program_pid == 0) {
    early_signal = number;
  } else if (recording && tm_recording_has_exited(recording)) {
    if (number == SIGINT || number == SIGQUIT || number == SIGTERM)
      tm_recording_hurry(recording);
  } else if (recording && origin->si_code <= 0 && origin->si_pid != program_pid &&
             number != SIGXFSZ) {
    kill(program_pid, number);
  }
  errno = saved;
}

/* Handlers, unlike ignored signals, are not inherited: the program starts as it would alone. */
static void outlive_signals(void)
{
  static const int numbers[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGXFSZ};
  for (gsize i = 0; i < G_N_ELEMENTS(numbers); i++) {
    struct sigaction action;
    if (sigaction(numbers[i], NULL, &action) == 0 && action.sa_handler == SIG_IGN)
      continue;
    action = (struct sigaction){.sa_sigaction = pass_on, .sa_flags = SA_SIGINFO | SA_RESTART};
    sigaction(numbers[i], &action, NULL);
  }
  /* Were this ignored, the program's exit status would be thrown away. */
  signal(SIGCHLD, SIG_DFL);
}

void tm_cli_repeat_warnings(int file)
{
  struct stat facts;
  if (fstat(file, &facts) != 0 || facts.st_size > MAX_READ_BACK)
    return;
  g_autoptr(TmSession) session = tm_session_file_read(file, TM_ALL_TIME, NULL, NULL);
  for (guint i = 0; session && i < session->warnings->len; i++)
    tm_cli_tell("%s", (const char *)session->warnings->pdata[i]);
}

static void repeat_warnings_of(const char *path)
{
  int file = g_file_test(path, G_FILE_TEST_IS_REGULAR)
                 ? open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC)
                 : -1;
  if (file < 0)
    return;
  tm_cli_repeat_warnings(file);
  close(file);
}

typedef struct {
  const TmLaunch *launch;
  gboolean is_told;
} Run;

static void tell_outcome(TmRecording *recording, const char *path, const GError *problem, Run *run)
{
  const TmLaunch *launch = run->launch;
  gboolean runs_on = !launch->attach_to && !tm_recording_has_exited(recording);
  run->is_told = TRUE;
  if (problem) {
    tm_cli_tell("%s", problem->message);
  } else {
    repeat_warnings_of(path);
    if (g_strcmp0(path, launch->output) != 0 || launch->duration > 0 || launch->standby ||
        runs_on || isatty(STDERR_FILENO))
      tm_cli_tell(_("The session is saved in %s"), path);
  }
  if (runs_on && !launch->standby)
    tm_cli_tell("%s", _("The program runs on, unrecorded."));
}

static void tell_notice(TmRecording *recording, const char *text)
{
  tm_cli_tell("%s", text);
}

static gboolean stop_soon(gpointer recording)
{
  tm_recording_stop(*(TmRecording **)recording);
  return G_SOURCE_CONTINUE;
}

static void stop_on_signals(TmRecording **recording)
{
  static const int numbers[] = {SIGHUP, SIGINT, SIGTERM};
  for (gsize i = 0; i < G_N_ELEMENTS(numbers); i++) {
    struct sigaction action;
    if (numbers[i] != SIGHUP || sigaction(SIGHUP, NULL, &action) != 0 ||
        action.sa_handler != SIG_IGN)
      g_unix_signal_add(numbers[i], stop_soon, recording);
  }
  signal(SIGXFSZ, SIG_IGN);
}

static void pass_signals_to(TmRecording *recording)
{
  under_way = recording;
  program_pid = tm_recording_get_pid(recording);
  if (early_signal && early_signal != SIGXFSZ)
    kill(program_pid, early_signal);
}

static TmSettings *read_settings(gconstpointer options, GError **error)
{
  return tm_record_options_resolve(options, error);
}

int tm_cli_run_recording(TmLaunch launch, const TmRecordOptions *options, GError **error)
{
  g_autoptr(TmSettings) settings = tm_record_options_resolve(options, error);
  if (!settings)
    return TM_EXIT_UNUSABLE;
  launch.settings = settings;
  launch.is_controllable = TRUE;
  launch.read_settings = read_settings;
  launch.settings_data = options;

  g_autoptr(TmRecording) recording = NULL;
  if (launch.attach_to)
    stop_on_signals(&recording);
  else
    outlive_signals();
  recording = tm_recording_start(&launch, error);
  if (!recording)
    return TM_EXIT_UNUSABLE;
  if (!launch.attach_to)
    pass_signals_to(recording);
  signal(SIGPIPE, SIG_IGN);

  Run run = {&launch};
  g_autoptr(GMainLoop) loop = g_main_loop_new(NULL, FALSE);
  g_signal_connect(recording, "notice", G_CALLBACK(tell_notice), NULL);
  g_signal_connect(recording, "session-closed", G_CALLBACK(tell_outcome), &run);
  g_signal_connect_swapped(recording, "finished", G_CALLBACK(g_main_loop_quit), loop);
  g_main_loop_run(loop);
  under_way = NULL;
  const GError *problem = tm_recording_get_problem(recording);
  if (problem && !run.is_told)
    tm_cli_tell("%s", problem->message);
  if (launch.attach_to)
    return problem ? TM_EXIT_UNUSABLE : TM_EXIT_OK;
  return tm_recording_get_exit_status(recording);
}
