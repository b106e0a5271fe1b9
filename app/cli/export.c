#include "cli/commands.h"
#include "cli/output-options.h"

#include <glib/gi18n.h>

int tm_command_export(char ***arguments, GError **error)
{
  const TmExportFormat *const tables[] = {TM_EXPORT_FORMATS, TM_CHART_FORMATS, NULL};
  TmExport request = {0};
  return tm_cli_write_output(
      arguments, _("Writes a session in a format that other tools read, or as a chart."), tables,
      NULL, NULL, &request, error);
}
