#include "cli/analyse.h"

#include "analysis/common.h"
#include "cli/filter-options.h"
#include "cli/input.h"

#include <glib/gi18n.h>

const char *const *tm_cli_parse_for_analysis(char ***arguments, const char *summary,
                                             GOptionGroup *extra, TmAnalysisOptions *options,
                                             GError **error)
{
  *options = (TmAnalysisOptions){FALSE, TM_SCOPE_WHOLE};
  const GOptionEntry entries[] = {
      {"json", 0, 0, G_OPTION_ARG_NONE, &options->json, _("Print JSON"), NULL},
      {NULL},
  };
  if (!tm_cli_parse(arguments, _("FILE…"), summary, entries,
                    (GOptionGroup *[]){tm_cli_scope_options(&options->scope), extra, NULL}, error))
    return NULL;
  return tm_cli_files(*arguments, error);
}

int tm_cli_analyse(char ***arguments, const char *summary,
                   void (*describe)(const TmAnalysis *, TmSheet *),
                   void (*write_json)(const TmAnalysis *, TmJson *), GError **error)
{
  TmAnalysisOptions options;
  g_auto(TmFilterOptions) filter_options = {0};
  const char *const *paths = tm_cli_parse_for_analysis(
      arguments, summary, tm_cli_filter_options(&filter_options), &options, error);
  /* Findings weigh a range against each process's whole life. */
  g_autoptr(TmSession) session = paths ? tm_cli_load_all(paths, TM_ALL_TIME, error) : NULL;
  g_autoptr(TmSettings) filters = session ? tm_cli_load_filters(&filter_options, error) : NULL;
  g_autoptr(TmAnalysis) analysis =
      filters ? tm_analysis_new(session, &options.scope, filters, NULL, error) : NULL;
  if (!analysis)
    return TM_EXIT_UNUSABLE;

  if (options.json) {
    g_autoptr(TmJson) json = tm_json_new(stdout, TRUE);
    tm_json_begin_object(json, NULL);
    tm_json_boolean(json, "complete", session->complete);
    write_json(analysis, json);
    tm_json_strings(json, "warnings", session->warnings);
    tm_json_end_object(json);
  } else {
    g_autoptr(TmSheet) sheet = tm_sheet_new();
    describe(analysis, sheet);
    if (session->warnings->len > 0)
      tm_sheet_add(sheet, TM_BLOCK_HEADING, "%s", _("About This Data"));
    tm_sheet_add_notes(sheet, session->warnings);
    if (session->snippet)
      tm_sheet_add(sheet, TM_BLOCK_CODE, "%s", session->snippet);
    tm_sheet_print_text(sheet, stdout);
  }
  return TM_EXIT_OK;
}
