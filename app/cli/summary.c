#include "analysis/summary.h"

#include "analysis/memory/report.h"
#include "cli/analyse.h"
#include "cli/commands.h"
#include "cli/input.h"

#include <glib/gi18n.h>

int tm_command_summary(char ***arguments, GError **error)
{
  TmAnalysisOptions options;
  const char *const *paths = tm_cli_parse_for_analysis(arguments, _("Print a session’s GC figures"),
                                                       NULL, &options, error);
  g_autoptr(TmSession) session =
      paths ? tm_cli_load_all(paths, tm_scope_times(&options.scope), error) : NULL;
  if (!session)
    return TM_EXIT_UNUSABLE;

  g_autoptr(TmSummary) summary = tm_summary_new(session, &options.scope);
  if (options.json) {
    g_autoptr(TmJson) json = tm_json_new(stdout, TRUE);
    tm_summary_write_json(summary, json);
  } else {
    g_autoptr(TmSheet) sheet = tm_sheet_new();
    tm_summary_describe(summary, sheet);
    g_autofree char *memory = tm_memory_headline(session, &options.scope);
    if (memory)
      tm_sheet_add(sheet, TM_BLOCK_TEXT, "%s", memory);
    tm_sheet_print_text(sheet, stdout);
  }
  return TM_EXIT_OK;
}
