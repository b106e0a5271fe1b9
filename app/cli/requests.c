#include "analysis/common.h"
#include "analysis/latency/describe.h"
#include "cli/analyse.h"
#include "cli/commands.h"
#include "cli/output-options.h"
#include "import/load.h"

#include <glib/gi18n.h>

int tm_command_requests(char ***arguments, GError **error)
{
  TmAnalysisOptions options;
  const char *path = tm_cli_parse_for_analysis(arguments, _("Say which requests are slow, and why"),
                                               NULL, &options, error);
  g_autoptr(TmSession) session = path ? tm_load_file(path, NULL, error) : NULL;
  g_autoptr(TmRequestGroups) groups =
      session ? tm_request_groups_new(session, &options.scope, NULL, error) : NULL;
  if (!groups)
    return TM_EXIT_UNUSABLE;
  if (options.json) {
    g_autoptr(TmJson) json = tm_json_new(stdout, TRUE);
    tm_json_begin_object(json, NULL);
    tm_json_begin_array(json, "groups");
    for (guint i = 0; i < groups->groups->len; i++) {
      tm_json_begin_object(json, NULL);
      tm_request_group_write_json(tm_request_group_at(groups, i), json);
      tm_json_end_object(json);
    }
    tm_json_end_array(json);
    tm_json_strings(json, "notes", groups->notes);
    tm_json_strings(json, "warnings", session->warnings);
    tm_json_end_object(json);
  } else {
    g_autoptr(TmSheet) sheet = tm_sheet_new();
    tm_request_groups_describe(groups, sheet);
    tm_sheet_add_notes(sheet, groups->notes);
    tm_sheet_print_text(sheet, stdout);
  }
  return TM_EXIT_OK;
}
