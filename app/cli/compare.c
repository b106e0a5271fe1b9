#include "analysis/comparison/gate.h"
#include "cli/commands.h"
#include "cli/filter-options.h"
#include "core/error.h"
#include "import/load.h"

#include <glib/gi18n.h>

typedef struct {
  GStrv paths[TM_N_SIDES];
  GStrv limit_texts;
  GArray *limits; /* TmLimit */
  gboolean json, markdown;
  TmScope scope;
  TmFilterOptions filter_options;
  TmSettings *filters;
} Options;

static void clear_options(Options *options)
{
  for (int side = 0; side < TM_N_SIDES; side++)
    g_strfreev(options->paths[side]);
  g_strfreev(options->limit_texts);
  g_array_unref(options->limits);
  tm_filter_options_clear(&options->filter_options);
  tm_settings_free(options->filters);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, clear_options)

/* Turns "--base A B" into "--base=A --base=B", which GOption can read. */
static void spell_out_sides(char ***arguments)
{
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  const char *side = NULL;
  for (char **word = *arguments; *word; word++) {
    gboolean is_option = (*word)[0] == '-' && (*word)[1] != '\0';
    if (is_option)
      side = g_str_equal(*word, "--base") || g_str_equal(*word, "--new") ? *word : NULL;
    g_autofree char *spelled = side ? g_strconcat(side, "=", *word, NULL) : g_strdup(*word);
    if (!side || !is_option)
      g_strv_builder_add(builder, spelled);
  }
  g_strfreev(*arguments);
  *arguments = g_strv_builder_end(builder);
}

static gboolean check_usage(char **operands, const Options *options, GError **error)
{
  if (*operands)
    g_set_error(error, TM_ERROR, TM_ERROR_USAGE, _("Put --base or --new before “%s”"), *operands);
  else if (!options->paths[TM_SIDE_BASE] || !options->paths[TM_SIDE_NEW])
    g_set_error_literal(error, TM_ERROR, TM_ERROR_USAGE,
                        _("Name at least one file after --base and one after --new"));
  else if (options->json && options->markdown)
    g_set_error_literal(error, TM_ERROR, TM_ERROR_USAGE,
                        _("--json and --markdown cannot be used together"));
  else
    return TRUE;
  return FALSE;
}

static gboolean parse_options(char ***arguments, Options *options, GError **error)
{
  g_autofree char *metrics = g_strjoinv(", ", (char **)TM_METRIC_IDS);
  g_autofree char *summary =
      g_strdup_printf("%s\n\n%s %s", _("Compare runs"), _("Metrics:"), metrics);
  const GOptionEntry entries[] = {
      {"base", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->paths[TM_SIDE_BASE],
       _("Runs from before the change"), _("FILE…")},
      {"new", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->paths[TM_SIDE_NEW],
       _("Runs from after the change"), _("FILE…")},
      {"fail-on", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options->limit_texts,
       _("Exit with status 1 if the metric grew by more than this"), _("METRIC:+N%")},
      {"json", 0, 0, G_OPTION_ARG_NONE, &options->json, _("Print JSON"), NULL},
      {"markdown", 0, 0, G_OPTION_ARG_NONE, &options->markdown,
       _("Print Markdown, for a pull request"), NULL},
      {NULL},
  };
  spell_out_sides(arguments);
  if (!tm_cli_parse(arguments, "", summary, entries,
                    (GOptionGroup *[]){tm_cli_scope_options(&options->scope),
                                       tm_cli_filter_options(&options->filter_options), NULL},
                    error) ||
      !check_usage(*arguments + 1, options, error))
    return FALSE;
  for (char **text = options->limit_texts; text && *text; text++) {
    TmLimit limit;
    if (!tm_limit_parse(*text, &limit, error))
      return FALSE;
    g_array_append_val(options->limits, limit);
  }
  options->filters = tm_cli_load_filters(&options->filter_options, error);
  return options->filters != NULL;
}

static TmRun *load_run(const char *path, const Options *options, GError **error)
{
  g_autofree char *name = g_filename_display_name(path);
  g_autoptr(TmSession) session = tm_load_file(path, NULL, error);
  if (session && tm_run_check_session(session, error))
    return tm_run_new(session, name, &options->scope, options->filters, NULL, error);
  if (!strstr((*error)->message, name) || g_str_equal(name, "-"))
    g_prefix_error(error, "%s: ", name);
  return NULL;
}

static GPtrArray *load_runs(char *const *paths, const Options *options, GError **error)
{
  g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify)tm_run_free);
  for (; *paths; paths++) {
    TmRun *run = load_run(*paths, options, error);
    if (!run)
      return NULL;
    g_ptr_array_add(runs, run);
  }
  return g_steal_pointer(&runs);
}

static void print_comparison(const TmComparison *comparison, const GArray *checks,
                             const Options *options)
{
  if (options->json) {
    g_autoptr(TmJson) json = tm_json_new(stdout, TRUE);
    tm_json_begin_object(json, NULL);
    tm_json_boolean(json, "passed", tm_gate_passed(checks));
    tm_gate_write_json(checks, "limits", json);
    tm_comparison_write_json(comparison, json);
    tm_json_end_object(json);
    return;
  }
  g_autoptr(TmSheet) sheet = tm_sheet_new();
  tm_gate_describe(checks, sheet);
  tm_comparison_describe_metrics(comparison, sheet);
  tm_comparison_describe_methods(comparison, sheet);
  (options->markdown ? tm_sheet_print_markdown : tm_sheet_print_text)(sheet, stdout);
}

int tm_command_compare(char ***arguments, GError **error)
{
  g_auto(Options)
      options = {.limits = g_array_new(FALSE, FALSE, sizeof(TmLimit)), .scope = TM_SCOPE_WHOLE};
  if (!parse_options(arguments, &options, error))
    return TM_EXIT_UNUSABLE;
  g_autoptr(GPtrArray) base = load_runs(options.paths[TM_SIDE_BASE], &options, error);
  g_autoptr(GPtrArray) new = base ? load_runs(options.paths[TM_SIDE_NEW], &options, error) : NULL;
  if (!new)
    return TM_EXIT_UNUSABLE;

  g_autoptr(TmComparison) comparison = tm_comparison_new(base, new, &options.scope);
  g_autoptr(GArray) checks = tm_gate_check(comparison, options.limits, error);
  if (!checks)
    return TM_EXIT_UNUSABLE;
  print_comparison(comparison, checks, &options);
  return tm_gate_passed(checks) ? TM_EXIT_OK : TM_EXIT_LIMIT_EXCEEDED;
}
