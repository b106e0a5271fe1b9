#include "launch/tune/tune.h"

#include "cli/commands.h"
#include "cli/record-options.h"
#include "core/error.h"

#include <glib-unix.h>
#include <glib/gi18n.h>

typedef struct {
  const TmTuneRequest *request;
  TmProgress progress;
  GError **error;
  gint finished; /* atomic */
} Work;

static void report(guint number, guint total, const char *label, gpointer data)
{
  g_autofree char *count = tm_format_value(total, TM_UNIT_COUNT);
  if (number == 1)
    tm_cli_tell(ngettext("The command will run up to %s time, with its output hidden.",
                         "The command will run up to %s times, with its output hidden.", total),
                count);
  g_autofree char *news = tm_tune_describe_run(number, total, label);
  tm_cli_tell("%s", news);
}

static gpointer tune(gpointer data)
{
  Work *work = data;
  TmTuning *tuning = tm_tune(work->request, &work->progress, work->error);
  g_atomic_int_set(&work->finished, TRUE);
  g_main_context_wakeup(NULL);
  return tuning;
}

static gboolean cancel(gpointer cancellable)
{
  g_cancellable_cancel(cancellable);
  return G_SOURCE_CONTINUE;
}

/* On a signal, the program is stopped and its recording deleted before we exit. */
static TmTuning *tune_until_signalled(const TmTuneRequest *request, GError **error)
{
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  guint handlers[] = {g_unix_signal_add(SIGINT, cancel, cancellable),
                      g_unix_signal_add(SIGTERM, cancel, cancellable)};
  Work work = {request, {cancellable}, error};
  GThread *thread = g_thread_new("tune", tune, &work);
  while (!g_atomic_int_get(&work.finished))
    g_main_context_iteration(NULL, TRUE);
  for (gsize i = 0; i < G_N_ELEMENTS(handlers); i++)
    g_source_remove(handlers[i]);
  return g_thread_join(thread);
}

static void print_tuning(const TmTuning *tuning, gboolean as_json)
{
  if (as_json) {
    g_autoptr(TmJson) json = tm_json_new(stdout, TRUE);
    tm_tuning_write_json(tuning, json);
  } else {
    g_autoptr(TmSheet) sheet = tm_sheet_new();
    tm_tuning_describe(tuning, sheet);
    tm_sheet_print_text(sheet, stdout);
  }
}

static gboolean check_usage(const TmRecordOptions *options, int runs, GError **error)
{
  if (runs < TM_TUNE_MIN_RUNS || runs > TM_TUNE_MAX_RUNS)
    g_set_error(error, TM_ERROR, TM_ERROR_USAGE, _("--runs must be from %d to %d"),
                TM_TUNE_MIN_RUNS, TM_TUNE_MAX_RUNS);
  else if (options->reversed[TM_SWITCH_gc_data])
    g_set_error_literal(error, TM_ERROR, TM_ERROR_USAGE, _("Tuning needs GC data"));
  else
    return TRUE;
  return FALSE;
}

static gboolean check_command(const char *option, char *command, GError **error)
{
  if (!command || *g_strstrip(command))
    return TRUE;
  g_set_error(error, TM_ERROR, TM_ERROR_USAGE, _("%s needs a command"), option);
  return FALSE;
}

int tm_command_tune(char ***arguments, GError **error)
{
  g_auto(TmRecordOptions) options = {0};
  TmTuneRequest request = {.report = report};
  gboolean as_json = FALSE;
  int runs = TM_TUNE_DEFAULT_RUNS;
  g_autofree char *output = NULL;
  g_autofree char *ready = NULL, *load = NULL;
  const GOptionEntry entries[] = {
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
       _("Keep the first, untuned run in this file"), _("FILE")},
      {"runs", 0, 0, G_OPTION_ARG_INT, &runs, _("Runs of each setting, from 3 to 100 (default: 5)"),
       "N"},
      {"ready", 0, 0, G_OPTION_ARG_FILENAME, &ready,
       _("For a server: a shell command that succeeds once it is ready"), _("COMMAND")},
      {"load", 0, 0, G_OPTION_ARG_FILENAME, &load,
       _("For a server: a shell command that sends it a fixed amount of work"), _("COMMAND")},
      {"all", 0, 0, G_OPTION_ARG_NONE, &request.all_collections,
       _("Include uncollected GCs, which started while collection was OFF"), NULL},
      {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, _("Print JSON"), NULL},
      {NULL},
  };
  if (!tm_cli_parse(arguments, _("-- COMMAND…"), _("Try GC settings on a program"), entries,
                    (GOptionGroup *[]){tm_record_options_group(&options), NULL}, error) ||
      !check_usage(&options, runs, error) || !check_command("--ready", ready, error) ||
      !check_command("--load", load, error))
    return TM_EXIT_UNUSABLE;
  request.server = (TmServerCommands){ready, load};
  request.launch.command = tm_record_options_command(*arguments, error);
  g_autoptr(TmSettings) settings =
      request.launch.command ? tm_record_options_resolve(&options, error) : NULL;
  if (!settings)
    return TM_EXIT_UNUSABLE;

  /* The mode that disturbs the program least, whatever is saved. */
  if (!options.mode)
    settings->mode = TM_MODE_GC;
  request.launch.settings = settings;
  request.launch.output = output;
  request.runs_each = (guint)runs;
  g_autoptr(TmTuning) tuning = tune_until_signalled(&request, error);
  if (!tuning)
    return TM_EXIT_UNUSABLE;
  print_tuning(tuning, as_json);
  return TM_EXIT_OK;
}
