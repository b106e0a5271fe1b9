#include "cli/analyse.h"
#include "cli/commands.h"

#include <glib/gi18n.h>

static void describe(const TmAnalysis *analysis, TmSheet *sheet)
{
  for (TmEvidence part = 0; part < TM_N_EVIDENCE; part++)
    tm_analysis_describe_evidence(analysis, part, sheet);
}

int tm_command_stats(char ***arguments, GError **error)
{
  return tm_cli_analyse(arguments, _("Print GC statistics, slow requests and triggers"), describe,
                        tm_analysis_write_evidence, error);
}
