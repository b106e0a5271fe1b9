#include "cli/output-options.h"

#include "cli/command.h"
#include "cli/filter-options.h"
#include "core/error.h"
#include "core/method-name.h"
#include "import/load.h"

#include <glib/gi18n.h>

typedef struct {
  char *format, *output, *process, *thread;
  TmFilterOptions filters;
  gboolean output_holds_notes;
} Options;

static void clear_options(Options *options)
{
  g_free(options->format);
  g_free(options->output);
  g_free(options->process);
  g_free(options->thread);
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
    g_ptr_array_add(pids,
                    g_strdup_printf("%" G_GINT64_FORMAT, tm_session_process(session, i)->pid));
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

static void tell_all(const GPtrArray *sentences)
{
  for (guint i = 0; i < sentences->len; i++) {
    g_autofree char *sentence = tm_printable_text(sentences->pdata[i]);
    tm_cli_tell("%s", sentence);
  }
}

static int write_file(const char *input, const TmExportFormat *format, const Options *options,
                      TmExport request, GError **error)
{
  gboolean filtered = format->needs != TM_NEEDS_COLLECTIONS;
  g_autoptr(TmSettings) filters =
      filtered ? tm_cli_load_filters(&options->filters, error) : tm_settings_new();
  g_autoptr(TmSession) session =
      filters ? tm_load_range(input, tm_scope_times(&request.scope), NULL, error) : NULL;
  if (!session)
    return TM_EXIT_UNUSABLE;
  if (!tm_export_check(format, session, error)) {
    tell_all(session->warnings);
    return TM_EXIT_UNUSABLE;
  }
  if (!narrow_scope(&request.scope, session, options, error))
    return TM_EXIT_UNUSABLE;

  request.session = session;
  request.source_path = input;
  request.filters = filters;
  g_autoptr(GPtrArray) notes = tm_export_write(format, &request, options->output, NULL, error);
  if (notes && (options->output || !options->output_holds_notes))
    tell_all(notes);
  return notes ? TM_EXIT_OK : TM_EXIT_UNUSABLE;
}

int tm_cli_write_output(char ***arguments, const char *summary, const TmExportFormat *const *tables,
                        const char *default_format, const GOptionEntry *entries, TmExport *request,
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
                            tm_cli_filter_options(&options.filters), NULL};
  if (!tm_cli_parse(arguments, _("FILE"), summary, entries, groups, error))
    return TM_EXIT_UNUSABLE;
  if (g_strv_length(*arguments) != 2) {
    g_set_error_literal(error, TM_ERROR, TM_ERROR_USAGE,
                        _("Name exactly one file, or - for standard input"));
    return TM_EXIT_UNUSABLE;
  }
  int index = tm_cli_choose("--format", options.format ? options.format : default_format,
                            (const char *const *)ids->pdata, error);
  if (index < 0)
    return TM_EXIT_UNUSABLE;
  return write_file((*arguments)[1], formats->pdata[index], &options, *request, error);
}
