#include "cli/analyse.h"

#include "core/error.h"
#include "import/load.h"

#include <glib/gi18n.h>

int tm_cli_analyse(char ***arguments, const char *summary, TmAnalysisWriter *write, GError **error)
{
  gboolean as_json = FALSE;
  TmScope scope = TM_SCOPE_WHOLE;
  const GOptionEntry entries[] = {
      {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, _("Print JSON"), NULL},
      {NULL},
  };
  if (!tm_cli_parse(arguments, _("FILE"), summary, entries,
                    (GOptionGroup *[]){tm_cli_scope_options(&scope), NULL}, error))
    return TM_EXIT_UNUSABLE;

  char **operands = *arguments + 1;
  if (g_strcmp0(*operands, "--") == 0)
    operands++;
  if (g_strv_length(operands) != 1) {
    g_set_error(error, TM_ERROR, TM_ERROR_USAGE, _("%s needs one file, or “-” for standard input"),
                (*arguments)[0]);
    return TM_EXIT_UNUSABLE;
  }
  g_autoptr(TmSession) session = tm_load_file(*operands, NULL, error);
  if (!session)
    return TM_EXIT_UNUSABLE;

  g_autoptr(TmJson) json = as_json ? tm_json_new(stdout, TRUE) : NULL;
  g_autoptr(TmDocument) document = tm_document_new();
  write(session, &scope, json, document);
  tm_document_print_text(document, stdout);
  return TM_EXIT_OK;
}
