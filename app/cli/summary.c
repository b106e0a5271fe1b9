#include "core/analysis/summary.h"

#include "cli/analyse.h"
#include "cli/commands.h"

#include <glib/gi18n.h>

static void write_summary(const TmSession *session, const TmScope *scope, TmJson *json,
                          TmDocument *document)
{
  g_autoptr(TmSummary) summary = tm_summary_new(session, scope);
  if (json)
    tm_summary_write_json(summary, json);
  else
    tm_summary_describe(summary, document);
}

int tm_command_summary(char ***arguments, GError **error)
{
  return tm_cli_analyse(arguments, _("Print a session’s GC figures"), write_summary, error);
}
