#include "analysis/common.h"
#include "analysis/memory/report.h"
#include "cli/commands.h"
#include "cli/output-options.h"
#include "core/error.h"
#include "import/load.h"

#include <glib/gi18n.h>

typedef struct {
  gboolean json;
  TmScope scope;
  char *process, *by, *measure;
  int limit; /* G_MAXINT if not given */
} Options;

/* The table that --by or --measure asks for. */
typedef struct {
  TmObjectTally *tally; /* NULL if neither was given */
  int grouping, measure;
} Table;

static void clear_options(Options *options)
{
  g_free(options->process);
  g_free(options->by);
  g_free(options->measure);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, clear_options)

/* Returns the files. */
static const char *const *parse(char ***arguments, Options *options, GError **error)
{
  const GOptionEntry entries[] = {
      {"json", 0, 0, G_OPTION_ARG_NONE, &options->json, _("Print JSON"), NULL},
      {"process", 0, 0, G_OPTION_ARG_STRING, &options->process, _("Only this process"), _("PID")},
      {"by", 0, 0, G_OPTION_ARG_STRING, &options->by, _("Add up sampled objects by this"),
       "site|line|class|gem|label"},
      {"measure", 0, 0, G_OPTION_ARG_STRING, &options->measure,
       _("Count the sampled objects that are this"), "allocated|alive|growing"},
      {"limit", 0, 0, G_OPTION_ARG_INT, &options->limit,
       _("Print at most this many rows of each list"), "N"},
      {NULL},
  };
  if (!tm_cli_parse(arguments, _("FILE…"), _("Say why memory grows"), entries,
                    (GOptionGroup *[]){tm_cli_scope_options(&options->scope), NULL}, error))
    return NULL;
  char **operands = *arguments + 1;
  if (g_strcmp0(*operands, "--") == 0)
    operands++;
  if (!*operands)
    g_set_error_literal(
        error, TM_ERROR, TM_ERROR_USAGE,
        _("Name a session, or some heap dumps or logs of GC.stat, or - for standard input"));
  else if (options->limit < 1)
    g_set_error_literal(error, TM_ERROR, TM_ERROR_USAGE, _("--limit must be at least 1"));
  else
    return (const char *const *)operands;
  return NULL;
}

static gboolean make_table(Table *table, TmSession *session, const Options *options, GError **error)
{
  if (!options->by && !options->measure)
    return TRUE;
  table->grouping = options->by ? tm_cli_choose("--by", options->by, TM_MEMORY_GROUPING_IDS, error)
                                : TM_OBJECTS_BY_SITE;
  if (table->grouping < 0)
    return FALSE;
  table->measure = options->measure
                       ? tm_cli_choose("--measure", options->measure, TM_MEMORY_MEASURE_IDS, error)
                   : session->follows_objects ? TM_OBJECTS_GROWING
                                              : TM_OBJECTS_ALLOCATED;
  if (table->measure < 0)
    return FALSE;
  TmScope scope = tm_memory_scope_for(session, &options->scope, table->measure);
  table->tally = tm_object_tally_new(session, &scope, table->grouping, table->measure, NULL, error);
  return table->tally != NULL;
}

static void write_json(const TmMemoryReport *report, const Table *table)
{
  g_autoptr(TmJson) json = tm_json_new(stdout, TRUE);
  tm_json_begin_object(json, NULL);
  tm_json_boolean(json, "complete", report->session->complete);
  tm_memory_report_write_json(report, json);
  if (table->tally)
    tm_memory_write_tally(report->session, table->tally, table->grouping, table->measure,
                          report->rows_shown, json);
  tm_json_strings(json, "warnings", report->session->warnings);
  tm_json_end_object(json);
}

static void print_text(const TmMemoryReport *report, const Table *table)
{
  g_autoptr(TmSheet) sheet = tm_sheet_new();
  const GPtrArray *warnings = report->session->warnings;
  tm_memory_report_describe(
      report, table->tally ? TM_MEMORY_SHOW_VERDICT : TM_MEMORY_SHOW_ALL & ~TM_MEMORY_SHOW_NOTES,
      sheet);
  if (table->tally)
    tm_memory_describe_tally(report->session, table->tally, table->grouping, table->measure,
                             report->rows_shown, sheet);
  if (warnings->len > 0 || (!table->tally && report->notes->len > 0))
    tm_sheet_add(sheet, TM_BLOCK_HEADING, "%s", _("About This Data"));
  if (!table->tally)
    tm_memory_report_describe(report, TM_MEMORY_SHOW_NOTES, sheet);
  tm_sheet_add_notes(sheet, warnings);
  tm_sheet_print_text(sheet, stdout);
}

int tm_command_memory(char ***arguments, GError **error)
{
  g_auto(Options) options = {.scope = TM_SCOPE_WHOLE, .limit = G_MAXINT};
  const char *const *paths = parse(arguments, &options, error);
  /* Only a whole life tells a leak from warming up. */
  g_autoptr(TmSession) session = paths ? tm_load_files(paths, NULL, error) : NULL;
  Table table = {0};
  if (!session || !tm_cli_pick_process(options.process, session, &options.scope.process, error) ||
      !make_table(&table, session, &options, error))
    return TM_EXIT_UNUSABLE;
  g_autoptr(TmMemoryReport) report =
      tm_memory_report_new(session, &options.scope, TM_MEMORY_FULL, NULL, error);
  if (report && (options.json || options.limit < G_MAXINT))
    report->rows_shown = (guint)options.limit;
  if (report)
    (options.json ? write_json : print_text)(report, &table);
  g_clear_pointer(&table.tally, tm_object_tally_free);
  return report ? TM_EXIT_OK : TM_EXIT_UNUSABLE;
}
