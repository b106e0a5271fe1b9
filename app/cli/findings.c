#include "cli/analyse.h"
#include "cli/commands.h"

#include <glib/gi18n.h>

int tm_command_findings(char ***arguments, GError **error)
{
  return tm_cli_analyse(arguments, _("Say what is worth fixing"), tm_analysis_describe_findings,
                        tm_analysis_write_findings, error);
}
