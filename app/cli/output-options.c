#include "cli/output-options.h"

#include "analysis/profile/view-notes.h"
#include "cli/choice-options.h"
#include "cli/command.h"
#include "cli/filter-options.h"
#include "cli/input.h"
#include "core/error.h"
#include "core/hosts.h"
#include "core/method-name.h"
#include "core/output-file.h"

#include <glib/gi18n.h>
#include <string.h>

typedef struct {
  char *format, *output, *process, *thread;
  GStrv focuses;
  gboolean fold_libraries;
  TmChoiceOptions choices;
  TmFilterOptions filters;
  gboolean output_holds_notes;
} Options;

static void clear_options(Options *options)
{
  g_free(options->format);
  g_free(options->output);
  g_free(options->process);
  g_free(options->thread);
  g_strfreev(options->focuses);
  tm_choice_options_clear(&options->choices);
  tm_filter_options_clear(&options->filters);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, clear_options)

static GOptionGroup *output_options(Options *options, const char *formats)
{
  const GOptionEntry entries[] = {
      {"format", 'f', 0, G_OPTION_ARG_STRING, &options->format, formats, _("FORMAT")},
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &options->output,
       _("Write to this file instead of standard output"), _("FILE")},
      {"process", 0, 0, G_OPTION_ARG_STRING, &options->process, _("Only this process"), _("PID")},
      {"thread", 0, 0, G_OPTION_ARG_STRING, &options->thread, _("Only this thread’s methods"),
       _("NAME")},
      {"focus", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options->focuses,
       _("Only the stacks through this method, starting at it"), _("NAME")},
      {"fold-libraries", 0, 0, G_OPTION_ARG_NONE, &options->fold_libraries,
       _("Fold each run of library frames into its first"), NULL},
      {NULL},
  };
  GOptionGroup *group = g_option_group_new("output", _("Output options:"), "", NULL, NULL);
  g_option_group_add_entries(group, entries);
  return group;
}

/* Tells apart names that occur more than once, as NAME:1, NAME:2 and so on. NULLs stay. */
static void number_repeats(GPtrArray *names)
{
  g_autoptr(GHashTable) totals = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (int pass = 0; pass < 2; pass++) {
    GHashTable *counts = pass ? seen : totals;
    for (guint i = 0; i < names->len; i++) {
      char *name = names->pdata[i];
      if (!name)
        continue;
      guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, name)) + 1;
      g_hash_table_insert(counts, g_strdup(name), GUINT_TO_POINTER(count));
      if (pass && GPOINTER_TO_UINT(g_hash_table_lookup(totals, name)) > 1) {
        names->pdata[i] = g_strdup_printf("%s:%u", name, count);
        g_free(name);
      }
    }
  }
}

static gboolean pick(const char *option, const char *value, GPtrArray *names, guint32 *index,
                     GError **error)
{
  number_repeats(names);
  g_autoptr(GPtrArray) choices = g_ptr_array_new();
  for (guint32 i = 0; i < names->len; i++) {
    if (g_strcmp0(names->pdata[i], value) == 0) {
      *index = i;
      return TRUE;
    }
    if (names->pdata[i])
      g_ptr_array_add(choices, names->pdata[i]);
  }
  g_ptr_array_add(choices, NULL);
  if (choices->pdata[0])
    tm_cli_choose(option, value, (const char *const *)choices->pdata, error);
  else
    g_set_error(error, TM_ERROR, TM_ERROR_USAGE, _("This session has nothing for %s to choose"),
                option);
  return FALSE;
}

gboolean tm_cli_pick_process(const char *text, const TmSession *session, guint32 *process,
                             GError **error)
{
  g_autoptr(GPtrArray) pids = g_ptr_array_new_with_free_func(g_free);
  for (guint i = 0; i < session->processes->len; i++)
    g_ptr_array_add(pids, tm_process_id(session, i));
  return !text || pick("--process", text, pids, process, error);
}

static gboolean narrow_scope(TmScope *scope, const TmSession *session, const Options *options,
                             GError **error)
{
  if (!tm_cli_pick_process(options->process, session, &scope->process, error))
    return FALSE;
  g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
  for (guint i = 0; i < session->threads->len; i++) {
    const TmThread *thread = tm_session_thread(session, i);
    gboolean offered = scope->process == TM_NONE || scope->process == thread->process;
    g_ptr_array_add(names, offered ? tm_printable_text(thread->name) : NULL);
  }
  return !options->thread || pick("--thread", options->thread, names, &scope->thread, error);
}

/* The shortest name that contains `text`, in any letter case, or NULL. */
static const char *find_name_like(const TmSession *session, const char *text)
{
  g_autofree char *search = tm_search_prepare(text);
  const char *best = NULL;
  for (guint32 i = TM_METHOD_TOP + 1; search && i < session->methods->len; i++) {
    char *name = tm_session_method(session, i)->name;
    if ((!best || strlen(name) < strlen(best)) && tm_method_is_found(&(TmMethod){name}, search))
      best = name;
  }
  return best;
}

static gboolean check_focus(const TmMethodFocus *focus, const TmSession *session, GError **error)
{
  if (tm_method_focus_name(focus, session))
    return TRUE;
  const char *like = find_name_like(session, focus->name);
  g_autofree char *printable = like ? tm_printable_text(like) : NULL;
  if (printable)
    g_set_error(error, TM_ERROR, TM_ERROR_USAGE,
                _("There is no method “%s” to focus on here. Did you mean “%s”?"), focus->name,
                printable);
  else
    g_set_error(error, TM_ERROR, TM_ERROR_USAGE, _("There is no method “%s” to focus on here."),
                focus->name);
  return FALSE;
}

static gboolean choose_shape(TmStackShape *shape, const TmExportFormat *format,
                             const TmSession *session, const Options *options, GError **error)
{
  guint n_focuses = options->focuses ? g_strv_length(options->focuses) : 0;
  if (n_focuses > TM_MAX_FOCUSES) {
    g_set_error(error, TM_ERROR, TM_ERROR_USAGE, _("--focus can be given at most %d times"),
                TM_MAX_FOCUSES);
    return FALSE;
  }
  *shape = (TmStackShape){.n_focuses = n_focuses, .fold_libraries = options->fold_libraries};
  if (!tm_stack_shape_check(shape, session, error))
    return FALSE;
  if (!tm_stack_shape_is_plain(shape) && !tm_export_uses_methods(format, session)) {
    g_set_error_literal(error, TM_ERROR, TM_ERROR_USAGE,
                        _("--focus and --fold-libraries need stacks, and this output has none"));
    return FALSE;
  }
  if (tm_choice_options_are_given(&options->choices) && !tm_export_uses_methods(format, session)) {
    g_set_error_literal(
        error, TM_ERROR, TM_ERROR_USAGE,
        _("--state, --request and --slowest need stacks, and this output has none"));
    return FALSE;
  }
  shape->state = options->choices.state;
  for (guint i = 0; i < n_focuses; i++) {
    shape->focuses[i].name = options->focuses[i];
    if (!check_focus(&shape->focuses[i], session, error))
      return FALSE;
  }
  return TRUE;
}

static void tell_all(const GPtrArray *sentences)
{
  for (guint i = 0; i < sentences->len; i++) {
    g_autofree char *sentence = tm_printable_text(sentences->pdata[i]);
    tm_cli_tell("%s", sentence);
  }
}

static int write_file(const char *const *inputs, const TmExportFormat *format,
                      const Options *options, TmExport request, GError **error)
{
  gboolean filtered = tm_export_can_have_methods(format);
  g_autoptr(TmSettings) filters =
      filtered ? tm_cli_load_filters(&options->filters, error) : tm_settings_new();
  g_autoptr(TmSession) session =
      filters ? tm_cli_load_all(inputs, tm_scope_times(&request.scope), error) : NULL;
  if (!session)
    return TM_EXIT_UNUSABLE;
  if (!tm_export_check(format, session, error)) {
    tell_all(session->warnings);
    return TM_EXIT_UNUSABLE;
  }
  if (!narrow_scope(&request.scope, session, options, error) ||
      !choose_shape(&request.shape, format, session, options, error) ||
      !tm_cli_choose_requests(&options->choices, session, &request.scope.requests, error))
    return TM_EXIT_UNUSABLE;

  request.session = session;
  for (; *inputs && options->output; inputs++)
    if (tm_output_would_replace(options->output, *inputs))
      request.source_path = *inputs;
  request.filters = filters;
  g_autoptr(GPtrArray) notes = tm_export_write(format, &request, options->output, NULL, error);
  if (notes && (options->output || !options->output_holds_notes))
    tell_all(notes);
  return notes ? TM_EXIT_OK : TM_EXIT_UNUSABLE;
}

int tm_cli_write_output(char ***arguments, const char *summary, const TmExportFormat *const *tables,
                        const char *default_format, GOptionGroup *extra, TmExport *request,
                        GError **error)
{
  g_autoptr(GPtrArray) ids = g_ptr_array_new();
  g_autoptr(GPtrArray) formats = g_ptr_array_new();
  for (const TmExportFormat *const *table = tables; *table; table++) {
    for (const TmExportFormat *format = *table; format->id; format++) {
      g_ptr_array_add(formats, (gpointer)format);
      g_ptr_array_add(ids, (gpointer)format->id);
    }
  }
  g_ptr_array_add(ids, NULL);
  g_autofree char *choices = g_strjoinv(", ", (char **)ids->pdata);

  g_auto(Options) options = {.output_holds_notes = *tables == TM_REPORT_FORMATS};
  request->scope = TM_SCOPE_WHOLE;
  GOptionGroup *groups[] = {output_options(&options, choices),
                            tm_cli_scope_options(&request->scope),
                            tm_cli_choice_options(&options.choices),
                            tm_cli_filter_options(&options.filters),
                            extra,
                            NULL};
  if (!tm_cli_parse(arguments, _("FILE…"), summary, NULL, groups, error))
    return TM_EXIT_UNUSABLE;
  const char *const *inputs = tm_cli_files(*arguments, error);
  if (!inputs)
    return TM_EXIT_UNUSABLE;
  int index = tm_cli_choose("--format", options.format ? options.format : default_format,
                            (const char *const *)ids->pdata, error);
  if (index < 0)
    return TM_EXIT_UNUSABLE;
  return write_file(inputs, formats->pdata[index], &options, *request, error);
}
