#include "cli/commands.h"

#include "cli/run-recording.h"
#include "cli/session-options.h"

#include <glib/gi18n.h>

int tm_command_record(char ***arguments, GError **error)
{
  g_auto(TmSessionOptions) session = {0};
  g_auto(TmRecordOptions) options = {0};
  TmLaunch launch = {0};
  const GOptionEntry entries[] = {
      {"standby", 0, 0, G_OPTION_ARG_NONE, &launch.standby,
       _("Record only when “tidemark-cli control” or the window asks"), NULL},
      {NULL},
  };
  if (!tm_cli_parse(arguments, _("-- COMMAND…"),
                    _("Runs a command, and records every Ruby process that it starts."), entries,
                    (GOptionGroup *[]){tm_session_options_group(&session),
                                       tm_record_options_group(&options), NULL},
                    error))
    return TM_EXIT_UNUSABLE;

  launch.command = tm_record_options_command(*arguments, error);
  if (!launch.command || !tm_session_options_apply(&session, &launch, error))
    return TM_EXIT_UNUSABLE;
  return tm_cli_run_recording(launch, &options, error);
}
