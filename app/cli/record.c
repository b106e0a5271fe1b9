#include "cli/commands.h"

#include "cli/record-options.h"
#include "core/error.h"
#include "import/load.h"
#include "launch/recording.h"
#include "launch/recovery.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <signal.h>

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

static void repeat_warnings(const char *path)
{
  GStatBuf file;
  if (g_stat(path, &file) != 0 || !S_ISREG(file.st_mode) || file.st_size > MAX_READ_BACK)
    return;
  g_autoptr(TmSession) session = tm_load_file(path, NULL, NULL);
  for (guint i = 0; session && i < session->warnings->len; i++)
    tm_cli_tell("%s", (const char *)session->warnings->pdata[i]);
}

typedef struct {
  const char *output;
  gboolean say_where, is_told;
} Outcome;

static void tell_outcome(TmRecording *recording, Outcome *outcome)
{
  outcome->is_told = TRUE;
  const GError *problem = tm_recording_get_problem(recording);
  if (problem) {
    tm_cli_tell("%s", problem->message);
    return;
  }
  repeat_warnings(outcome->output);
  if (outcome->say_where)
    tm_cli_tell(_("The session is saved in %s"), outcome->output);
}

static void on_time_up(TmRecording *recording, Outcome *outcome)
{
  tell_outcome(recording, outcome);
  tm_cli_tell("%s", _("The program runs on, unrecorded."));
}

static int record(const TmLaunch *launch, gboolean say_where, GError **error)
{
  outlive_signals();
  g_autoptr(TmRecording) recording = tm_recording_start(launch, error);
  if (!recording)
    return TM_EXIT_UNUSABLE;
  under_way = recording;
  program_pid = tm_recording_get_pid(recording);
  if (early_signal && early_signal != SIGXFSZ)
    kill(program_pid, early_signal);

  signal(SIGPIPE, SIG_IGN);
  Outcome outcome = {launch->output, say_where};
  g_autoptr(GMainLoop) loop = g_main_loop_new(NULL, FALSE);
  g_signal_connect(recording, "time-up", G_CALLBACK(on_time_up), &outcome);
  g_signal_connect_swapped(recording, "finished", G_CALLBACK(g_main_loop_quit), loop);
  g_main_loop_run(loop);
  under_way = NULL;
  if (!outcome.is_told)
    tell_outcome(recording, &outcome);
  return tm_recording_get_exit_status(recording);
}

static gboolean read_duration(const char *text, double *seconds, GError **error)
{
  if (!tm_cli_number("--duration", text, seconds, error))
    return FALSE;
  if (*seconds <= 0)
    g_set_error_literal(error, TM_ERROR, TM_ERROR_USAGE, _("--duration must be above zero"));
  return *seconds > 0;
}

int tm_command_record(char ***arguments, GError **error)
{
  g_auto(TmRecordOptions) options = {0};
  g_autofree char *output = NULL;
  g_autofree char *duration = NULL;
  const GOptionEntry entries[] = {
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, _("The session file to write"), _("FILE")},
      {"duration", 0, 0, G_OPTION_ARG_STRING, &duration,
       _("End recording after this long, and let the program run on"), _("SECONDS")},
      {NULL},
  };
  if (!tm_cli_parse(arguments, _("-- COMMAND…"),
                    _("Runs a command, and records every Ruby process that it starts."), entries,
                    (GOptionGroup *[]){tm_record_options_group(&options), NULL}, error))
    return TM_EXIT_UNUSABLE;

  TmLaunch launch = {.command = tm_record_options_command(*arguments, error)};
  if (!launch.command || (duration && !read_duration(duration, &launch.duration, error)))
    return TM_EXIT_UNUSABLE;
  if (g_strcmp0(output, "-") == 0) {
    g_set_error_literal(error, TM_ERROR, TM_ERROR_USAGE,
                        _("Standard output is the program’s; name a file for the session"));
    return TM_EXIT_UNUSABLE;
  }
  g_autoptr(TmSettings) settings = tm_record_options_resolve(&options, error);
  if (!settings)
    return TM_EXIT_UNUSABLE;

  gboolean say_where = !output || duration || isatty(STDERR_FILENO);
  if (!output)
    output = tm_session_file_default_name(g_get_real_time());
  launch.settings = settings;
  launch.output = output;
  return record(&launch, say_where, error);
}
