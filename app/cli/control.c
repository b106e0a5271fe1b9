#include "cli/commands.h"

#include "cli/run-recording.h"
#include "core/error.h"
#include "core/method-name.h"
#include "launch/control/client.h"
#include "launch/recovery.h"

#include <glib/gi18n.h>

/* In the order of TmControlAction. */
static const char *const ACTIONS[] = {"start", "stop", "snapshot", "save", NULL};

static char *describe(void)
{
  const char *const meanings[] = {
      _("Begin a session in a program that stands by"),
      _("End the session, and let the program run on"),
      _("Take a heap snapshot"),
      _("Write what the session holds so far, and record on"),
  };
  GString *text = g_string_new(_("Controls the recording of a running program."));
  g_string_append_c(text, '\n');
  for (int i = 0; ACTIONS[i]; i++)
    g_string_append_printf(text, "\n  %-12s%s", ACTIONS[i], meanings[i]);
  return g_string_free(text, FALSE);
}

static void tell_result(TmControlAction action, const TmControlResult *result)
{
  if (result->warning)
    tm_cli_tell("%s", result->warning);
  if (result->file >= 0)
    tm_cli_repeat_warnings(result->file);
  g_autofree char *name = g_filename_display_name(result->path ? result->path : "");
  g_autofree char *shown = tm_printable_text(name);
  if (!result->path)
    tm_cli_tell("%s", _("The heap snapshot will be part of the session."));
  else if (action == TM_CONTROL_START)
    tm_cli_tell(_("Recording. The session goes to %s"), shown);
  else if (!g_str_equal(result->path, "-"))
    tm_cli_tell(_("The session is saved in %s"), shown);
}

int tm_command_control(char ***arguments, GError **error)
{
  g_autofree char *output = NULL;
  const GOptionEntry entries[] = {
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, _("The session file to write"), _("FILE")},
      {NULL},
  };
  g_autofree char *summary = describe();
  if (!tm_cli_parse(arguments, _("PID ACTION"), summary, entries, NULL, error))
    return TM_EXIT_UNUSABLE;
  char **operands = *arguments + 1;
  guint64 pid = 0;
  if (g_strv_length(operands) != 2 ||
      !g_ascii_string_to_unsigned(operands[0], 10, 1, G_MAXINT, &pid, NULL)) {
    g_set_error_literal(error, TM_ERROR, TM_ERROR_USAGE,
                        _("Give a process id and an action, as in: control 1234 start"));
    return TM_EXIT_UNUSABLE;
  }
  int action = tm_cli_choose(_("The action"), operands[1], ACTIONS, error);
  if (action < 0)
    return TM_EXIT_UNUSABLE;
  if (g_strcmp0(output, "-") == 0 && isatty(STDOUT_FILENO)) {
    g_set_error_literal(error, TM_ERROR, TM_ERROR_USAGE,
                        _("Standard output is a terminal; name a file for the session"));
    return TM_EXIT_UNUSABLE;
  }
  if (action == TM_CONTROL_SAVE && !output)
    output = tm_session_file_default_name(g_get_real_time());

  g_autoptr(TmControlResult) result =
      tm_control_request((GPid)pid, (TmControlAction)action, output, NULL, error);
  if (!result)
    return TM_EXIT_UNUSABLE;
  tell_result((TmControlAction)action, result);
  return TM_EXIT_OK;
}
