#include "cli/commands.h"
#include "cli/output-options.h"
#include "core/error.h"

#include <glib/gi18n.h>

static gboolean parse_order(const char *option, const char *text, gpointer data, GError **error)
{
  static const char *const ids[] = {[TM_REPORT_BY_TOTAL] = "total",
                                    [TM_REPORT_BY_SELF] = "self",
                                    [TM_REPORT_BY_ALLOCATIONS] = "allocations",
                                    NULL};
  TmExport *request = data;
  int order = tm_cli_choose(option, text, ids, error);
  if (order >= 0)
    request->order = order;
  return order >= 0;
}

static gboolean parse_limit(const char *option, const char *text, gpointer data, GError **error)
{
  TmExport *request = data;
  guint64 limit = 0;
  if (!g_ascii_string_to_unsigned(text, 10, 1, G_MAXUINT64, &limit, NULL)) {
    g_set_error(error, TM_ERROR, TM_ERROR_USAGE, _("%s needs a whole number from 1 up, not “%s”"),
                option, text);
    return FALSE;
  }
  request->limit = (guint)MIN(limit, G_MAXUINT);
  return TRUE;
}

int tm_command_report(char ***arguments, GError **error)
{
  const TmExportFormat *const tables[] = {TM_REPORT_FORMATS, NULL};
  TmExport request = {0};
  const GOptionEntry entries[] = {
      {"merge-threads", 0, 0, G_OPTION_ARG_NONE, &request.merge_threads,
       _("Print one profile for all threads together"), NULL},
      {"details", 0, 0, G_OPTION_ARG_NONE, &request.details,
       _("Add source lines, allocations and sampling errors to the flat and graph formats"), NULL},
      {"lines", 0, 0, G_OPTION_ARG_NONE, &request.lines,
       _("List lines of source instead of methods"), NULL},
      {"sort", 0, 0, G_OPTION_ARG_CALLBACK, parse_order,
       _("Order the methods by this figure; by default, total"), "total|self|allocations"},
      {"limit", 0, 0, G_OPTION_ARG_CALLBACK, parse_limit,
       _("List only the first N methods of each thread"), "N"},
      {NULL},
  };
  GOptionGroup *group = g_option_group_new("report", _("Report options:"), "", &request, NULL);
  g_option_group_add_entries(group, entries);
  return tm_cli_write_output(arguments,
                             _("Prints a method profile, by default in the flat format."), tables,
                             "flat", group, &request, error);
}
