#include "analysis/common.h"
#include "analysis/latency/describe.h"
#include "analysis/latency/holders.h"
#include "cli/analyse.h"
#include "cli/choice-options.h"
#include "cli/commands.h"
#include "cli/input.h"
#include "cli/output-options.h"
#include "core/error.h"
#include "core/method-name.h"

#include <glib/gi18n.h>

#define PROFILE_OPTIONS "--state all --merge-threads --lines --sort self"

static void write_json(const TmRequestGroups *groups, const GPtrArray *contrasts)
{
  g_autoptr(GPtrArray) notes =
      g_ptr_array_copy(groups->notes, (GCopyFunc)(GCallback)g_strdup, NULL);
  if (groups->groups->len == 0)
    g_ptr_array_insert(notes, 0, tm_request_groups_explain_none(groups));
  g_autoptr(TmJson) json = tm_json_new(stdout, TRUE);
  tm_json_begin_object(json, NULL);
  tm_json_boolean(json, "complete", groups->session->complete);
  tm_json_begin_array(json, "groups");
  for (guint i = 0; i < contrasts->len; i++) {
    const TmContrast *contrast = contrasts->pdata[i];
    tm_json_begin_object(json, NULL);
    tm_request_group_write_json(contrast->group, json);
    tm_contrast_write_json(contrast, json);
    tm_json_end_object(json);
  }
  tm_json_end_array(json);
  tm_json_strings(json, "notes", notes);
  tm_json_strings(json, "warnings", groups->session->warnings);
  tm_json_end_object(json);
}

static void describe_verdict(const TmContrast *contrast, TmSheet *sheet)
{
  tm_sheet_add(sheet, TM_BLOCK_HEADING, "%s", contrast->title);
  tm_sheet_add(sheet, TM_BLOCK_TEXT, "%s", contrast->text);
}

/* The command up to its own options: with the same files, range and label. */
static char *begin_command(const char *command, const char *const *paths, const TmScope *scope,
                           const char *name)
{
  g_autofree char *label = g_shell_quote(name);
  char number[G_ASCII_DTOSTR_BUF_SIZE];
  GString *line = g_string_new(NULL);
  g_string_printf(line, "tidemark-cli %s", command);
  for (; *paths; paths++) {
    g_autofree char *shown_path = g_filename_display_name(*paths);
    g_autofree char *file = g_shell_quote(shown_path);
    g_string_append_printf(line, " %s", file);
  }
  g_string_append_printf(line, " --request %s", label);
  if (isfinite(scope->from))
    g_string_append_printf(line, " --from %s", tm_exact_number(number, scope->from));
  if (isfinite(scope->to))
    g_string_append_printf(line, " --to %s", tm_exact_number(number, scope->to));
  if (scope->all_collections)
    g_string_append(line, " --all");
  return g_string_free(line, FALSE);
}

static void describe_all(const TmRequestGroups *groups, const GPtrArray *contrasts,
                         const char *const *paths, TmSheet *sheet)
{
  tm_request_groups_describe(groups, sheet);
  g_autofree char *sum = tm_request_groups_sum_up(groups);
  if (sum)
    tm_sheet_add(sheet, TM_BLOCK_TEXT, "%s", sum);
  g_autoptr(GArray) leading = tm_request_groups_choose_leading(groups);
  for (guint i = 0; i < leading->len; i++)
    describe_verdict(contrasts->pdata[tm_row_at(leading, i)], sheet);
  if (leading->len == 0)
    return;
  g_autofree char *next = begin_command("requests", paths, &groups->scope,
                                        tm_request_group_at(groups, tm_row_at(leading, 0))->name);
  tm_sheet_add(sheet, TM_BLOCK_TEXT, "%s", _("For one label’s states, lines and queries, run:"));
  tm_sheet_add(sheet, TM_BLOCK_CODE, "%s", next);
}

/* A suspended fiber has no samples, so the profile to look at is that of what ran instead. */
static gboolean suggest_other_fibers(const TmContrast *contrast, const char *const *paths,
                                     TmSheet *sheet)
{
  const TmGvlHolder *chief =
      tm_contrast_blames_fibers(contrast) ? tm_holders_chief(contrast->fibers) : NULL;
  const TmSession *session = contrast->groups->session;
  if (!chief || chief->label == TM_NONE || session->samples->len == 0)
    return FALSE;
  g_autofree char *next = begin_command("report", paths, &contrast->groups->scope,
                                        tm_string_table_text(&session->strings, chief->label));
  tm_sheet_add(sheet, TM_BLOCK_TEXT, "%s",
               _("For the profile of the requests that ran meanwhile, run:"));
  tm_sheet_add(sheet, TM_BLOCK_CODE, "%s " PROFILE_OPTIONS, next);
  return TRUE;
}

static void describe_one(const TmContrast *contrast, const char *const *paths, TmSheet *sheet)
{
  const TmRequestGroup *group = contrast->group;
  describe_verdict(contrast, sheet);
  if (group->rows->len == 0)
    return;
  tm_table_add_times(tm_sheet_add_times_table(sheet, _("Request")), group->name, &group->latency);
  tm_contrast_describe(contrast, sheet);
  if (suggest_other_fibers(contrast, paths, sheet) || !contrast->has_samples)
    return;
  g_autofree char *next = begin_command("report", paths, &contrast->groups->scope, group->name);
  const char *slowest = !group->has_tail           ? ""
                        : group->rows->len >= 1000 ? " --slowest 1"
                                                   : " --slowest 10";
  tm_sheet_add(sheet, TM_BLOCK_TEXT, "%s", _("For their whole profile, run:"));
  tm_sheet_add(sheet, TM_BLOCK_CODE, "%s%s " PROFILE_OPTIONS, next, slowest);
}

static void print_text(const TmRequestGroups *groups, const GPtrArray *contrasts,
                       gboolean has_label, const char *const *paths)
{
  g_autoptr(TmSheet) sheet = tm_sheet_new();
  if (groups->groups->len == 0) {
    g_autofree char *reason = tm_request_groups_explain_none(groups);
    tm_sheet_add(sheet, TM_BLOCK_TEXT, "%s", reason);
  } else if (has_label) {
    for (guint i = 0; i < contrasts->len; i++)
      describe_one(contrasts->pdata[i], paths, sheet);
  } else {
    describe_all(groups, contrasts, paths, sheet);
  }
  if (groups->notes->len + groups->session->warnings->len > 0)
    tm_sheet_add(sheet, TM_BLOCK_HEADING, "%s", _("About This Data"));
  tm_sheet_add_notes(sheet, groups->notes);
  tm_sheet_add_notes(sheet, groups->session->warnings);
  tm_sheet_print_text(sheet, stdout);
}

static gboolean keep_label(GPtrArray *contrasts, const TmRequestGroups *groups, const char *label,
                           GError **error)
{
  guint32 found;
  /* A collector whose calls were all dropped has a group, and no request with its label. */
  if (!tm_request_groups_find(groups, TM_N_REQUEST_KINDS, label)) {
    if (!tm_cli_find_label(label, groups->session, &found, error))
      return FALSE;
    label = tm_string_table_text(&groups->session->strings, found);
  }
  for (guint i = contrasts->len; i-- > 0;)
    if (!g_str_equal(tm_request_group_at(groups, i)->name, label))
      g_ptr_array_remove_index(contrasts, i);
  if (contrasts->len > 0)
    return TRUE;
  g_autofree char *printable = tm_printable_text(label);
  g_set_error(error, TM_ERROR, TM_ERROR_USAGE,
              _("No request here is labelled “%s”. Leave out --request to see the labels."),
              printable);
  return FALSE;
}

int tm_command_requests(char ***arguments, GError **error)
{
  g_autofree char *label = NULL;
  g_autofree char *process = NULL;
  const GOptionEntry entries[] = {
      {"request", 0, 0, G_OPTION_ARG_STRING, &label,
       _("Show what sets this label’s slowest requests apart"), _("LABEL")},
      {"process", 0, 0, G_OPTION_ARG_STRING, &process, _("Only this process"), _("PID")},
      {NULL},
  };
  GOptionGroup *group = g_option_group_new("requests", _("Request options:"), "", NULL, NULL);
  g_option_group_add_entries(group, entries);
  TmAnalysisOptions options;
  const char *const *paths = tm_cli_parse_for_analysis(
      arguments, _("Say which requests are slow, and why"), group, &options, error);
  /* Only the whole file tells which request was a process's first. */
  g_autoptr(TmSession) session = paths ? tm_cli_load_all(paths, TM_ALL_TIME, error) : NULL;
  if (!session || !tm_cli_pick_process(process, session, &options.scope.process, error))
    return TM_EXIT_UNUSABLE;
  g_autoptr(TmRequestGroups) groups = tm_request_groups_new(session, &options.scope, NULL, error);
  g_autoptr(GPtrArray) contrasts = groups ? tm_contrasts_new(groups, NULL, error) : NULL;
  if (!contrasts || (label && !keep_label(contrasts, groups, label, error)))
    return TM_EXIT_UNUSABLE;
  if (options.json)
    write_json(groups, contrasts);
  else
    print_text(groups, contrasts, label != NULL, paths);
  return TM_EXIT_OK;
}
