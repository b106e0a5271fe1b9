#include "cli/commands.h"
#include "cli/output-options.h"

#include <glib/gi18n.h>

int tm_command_report(char ***arguments, GError **error)
{
  const TmExportFormat *const tables[] = {TM_REPORT_FORMATS, NULL};
  TmExport request = {0};
  const GOptionEntry entries[] = {
      {"merge-threads", 0, 0, G_OPTION_ARG_NONE, &request.merge_threads,
       _("Print one profile for all threads together"), NULL},
      {"details", 0, 0, G_OPTION_ARG_NONE, &request.details,
       _("Add source lines, allocations and sampling errors to the flat and graph formats"), NULL},
      {NULL},
  };
  return tm_cli_write_output(arguments,
                             _("Prints a method profile, by default in the flat format."), tables,
                             "flat", entries, &request, error);
}
