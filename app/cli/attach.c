#include "cli/commands.h"

#include "cli/run-recording.h"
#include "cli/session-options.h"
#include "core/error.h"

#include <glib/gi18n.h>

static gboolean read_pid(char **operands, GPid *pid, GError **error)
{
  if (*operands && g_str_equal(*operands, "--"))
    operands++;
  gint64 number;
  if (g_strv_length(operands) != 1 ||
      !g_ascii_string_to_signed(*operands, 10, 1, G_MAXINT, &number, NULL)) {
    g_set_error_literal(error, TM_ERROR, TM_ERROR_USAGE,
                        _("Name one running Ruby by its process id, as in: attach 4242"));
    return FALSE;
  }
  *pid = (GPid)number;
  return TRUE;
}

int tm_command_attach(char ***arguments, GError **error)
{
  g_auto(TmSessionOptions) session = {0};
  g_auto(TmRecordOptions) options = {0};
  TmLaunch launch = {.joins_later = TRUE}; /* so that Ctrl+C ends the wait */
  const GOptionEntry entries[] = {
      {"standby", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_NONE, &launch.standby},
      {NULL},
  };
  if (!tm_cli_parse(arguments, _("PID"),
                    _("Records a Ruby that is already running, with its workers, until Ctrl+C. The "
                      "program then runs on as before."),
                    entries,
                    (GOptionGroup *[]){tm_session_options_group(&session),
                                       tm_record_options_group(&options), NULL},
                    error) ||
      !read_pid(*arguments + 1, &launch.attach_to, error) ||
      !tm_session_options_apply(&session, &launch, error))
    return TM_EXIT_UNUSABLE;
  if (launch.standby) {
    g_set_error_literal(error, TM_ERROR, TM_ERROR_USAGE,
                        _("--standby is for “record”. For another session of a running program, "
                          "attach again."));
    return TM_EXIT_UNUSABLE;
  }
  return tm_cli_run_recording(launch, &options, error);
}
