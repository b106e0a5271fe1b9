#include "cli/commands.h"
#include "cli/output-options.h"

#include <glib/gi18n.h>

int tm_command_export(char ***arguments, GError **error)
{
  TmExport request = {0};
  return tm_cli_write_output(arguments, _("Writes a session in a format that other tools read."),
                             TM_EXPORT_FORMATS, NULL, NULL, &request, error);
}
