#include "analysis/comparison/gate.h"
#include "analysis/profile/state-choice.h"
#include "cli/commands.h"
#include "cli/filter-options.h"
#include "cli/input.h"
#include "core/error.h"
#include "core/method-name.h"
#include "core/output-file.h"
#include "export/charts.h"

#include <glib/gi18n.h>

typedef struct {
  GStrv paths[TM_N_SIDES];
  GStrv limit_texts;
  GArray *limits; /* TmLimit */
  gboolean json, markdown;
  char *label, *state_name, *flame_path;
  TmRunChoice choice;
  TmScope scope;
  TmFilterOptions filter_options;
  TmSettings *filters;
} Options;

static void clear_options(Options *options)
{
  for (int side = 0; side < TM_N_SIDES; side++)
    g_strfreev(options->paths[side]);
  g_strfreev(options->limit_texts);
  g_free(options->label);
  g_free(options->state_name);
  g_free(options->flame_path);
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

static gboolean check_flame_path(const Options *options, GError **error)
{
  if (!tm_charts_check(error))
    return FALSE;
  if (tm_image_format_for_path(options->flame_path) < 0) {
    g_set_error_literal(error, TM_ERROR, TM_ERROR_USAGE,
                        _("The name after --flame must end in .svg, .png or .pdf"));
    return FALSE;
  }
  for (TmSide side = 0; side < TM_N_SIDES; side++) {
    for (char **path = options->paths[side]; *path; path++) {
      if (tm_output_would_replace(options->flame_path, *path)) {
        g_set_error_literal(
            error, TM_ERROR, TM_ERROR_USAGE,
            _("The output would replace the session’s own file. Choose another name."));
        return FALSE;
      }
    }
  }
  return TRUE;
}

static gboolean read_choice(Options *options, GError **error)
{
  int state = options->state_name
                  ? tm_cli_choose("--state", options->state_name, TM_STATE_CHOICE_IDS, error)
                  : TM_SHOW_ALL_STATES;
  if (state < 0 || (options->flame_path && !check_flame_path(options, error)))
    return FALSE;
  options->choice = (TmRunChoice){options->label, state, options->flame_path != NULL};
  return TRUE;
}

static gboolean parse_options(char ***arguments, Options *options, GError **error)
{
  g_autofree char *metrics = g_strjoinv(", ", (char **)TM_METRIC_IDS);
  g_autofree char *figures = g_strjoinv(", ", (char **)TM_LABEL_FIGURE_IDS);
  g_autofree char *summary =
      g_strdup_printf("%s\n\n%s %s\n\n%s %s", _("Compare runs"), _("Metrics:"), metrics,
                      _("Metrics of a label:"), figures);
  const GOptionEntry entries[] = {
      {"base", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->paths[TM_SIDE_BASE],
       _("Runs from before the change"), _("FILE…")},
      {"new", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->paths[TM_SIDE_NEW],
       _("Runs from after the change"), _("FILE…")},
      {"fail-on", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->limit_texts,
       _("Exit with status 1 if the metric grew by more than this"), _("METRIC[@LABEL]:+N%")},
      {"request", 0, 0, G_OPTION_ARG_FILENAME, &options->label,
       _("Compare only the requests with this label"), _("LABEL")},
      {"state", 0, 0, G_OPTION_ARG_STRING, &options->state_name,
       _("Compare methods by their time in this state: running, gvl, blocked, waiting, all"),
       _("STATE")},
      {"flame", 0, 0, G_OPTION_ARG_FILENAME, &options->flame_path,
       _("Write a differential flame graph, as SVG, PNG or PDF"), _("FILE")},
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
      !check_usage(*arguments + 1, options, error) || !read_choice(options, error))
    return FALSE;
  for (char **text = options->limit_texts; text && *text; text++) {
    TmLimit limit;
    if (!tm_limit_parse(*text, options->label, &limit, error))
      return FALSE;
    g_array_append_val(options->limits, limit);
  }
  options->filters = tm_cli_load_filters(&options->filter_options, error);
  return options->filters != NULL;
}

static TmRun *load_run(const char *path, const Options *options, GError **error)
{
  g_autofree char *name = g_filename_display_name(path);
  g_autoptr(TmSession) session = tm_cli_load(path, TM_ALL_TIME, error);
  if (session && tm_run_check_session(session, error) &&
      tm_state_choice_check(options->choice.state, session, error))
    return tm_run_new_chosen(session, name, &options->scope, options->filters, &options->choice,
                             NULL, error);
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

static gboolean write_flame(const TmComparison *comparison, const char *path, GError **error)
{
  g_autoptr(TmStackDiff) diff = tm_stack_diff_new(comparison, NULL, error);
  g_autoptr(TmOutputFile) output = diff ? tm_output_file_open(path, 0666, error) : NULL;
  if (!output ||
      !tm_write_diff_flame(output->stream, tm_image_format_for_path(path), diff, error) ||
      !tm_output_file_commit(output, error))
    return FALSE;
  g_autofree char *summary = tm_printable_text(diff->summary);
  tm_cli_tell("%s", summary);
  return TRUE;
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
  g_array_set_clear_func(options.limits, (GDestroyNotify)tm_limit_clear);
  if (!parse_options(arguments, &options, error))
    return TM_EXIT_UNUSABLE;
  g_autoptr(GPtrArray) base = load_runs(options.paths[TM_SIDE_BASE], &options, error);
  g_autoptr(GPtrArray) new = base ? load_runs(options.paths[TM_SIDE_NEW], &options, error) : NULL;
  if (!new)
    return TM_EXIT_UNUSABLE;

  g_autoptr(TmComparison) comparison = tm_comparison_new(base, new, &options.scope);
  if (comparison->label && comparison->labels->len == 0) {
    g_set_error(error, TM_ERROR, TM_ERROR_UNAVAILABLE, _("No run has requests with the label “%s”"),
                comparison->label);
    return TM_EXIT_UNUSABLE;
  }
  g_autoptr(GArray) checks = tm_gate_check(comparison, options.limits, error);
  if (!checks || (options.flame_path && !write_flame(comparison, options.flame_path, error)))
    return TM_EXIT_UNUSABLE;
  print_comparison(comparison, checks, &options);
  return tm_gate_passed(checks) ? TM_EXIT_OK : TM_EXIT_LIMIT_EXCEEDED;
}
