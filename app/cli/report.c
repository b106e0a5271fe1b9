#include "chart/timeline/timeline-image.h"
#include "cli/commands.h"
#include "cli/output-options.h"

#include <glib/gi18n.h>

static gboolean write_chart(FILE *stream, TmSession *session, const TmScope *scope, GError **error)
{
  return tm_timeline_write_image(stream, TM_IMAGE_SVG, session, scope, NULL, error);
}

int tm_command_report(char ***arguments, GError **error)
{
  TmExport request = {.write_chart = write_chart};
  const GOptionEntry entries[] = {
      {"merge-threads", 0, 0, G_OPTION_ARG_NONE, &request.merge_threads,
       _("Print one profile for all threads together"), NULL},
      {"details", 0, 0, G_OPTION_ARG_NONE, &request.details,
       _("Add source lines, allocations and sampling errors to the flat and graph formats"), NULL},
      {NULL},
  };
  return tm_cli_write_output(arguments,
                             _("Prints a method profile, by default in the flat format."),
                             TM_REPORT_FORMATS, "flat", entries, &request, error);
}
