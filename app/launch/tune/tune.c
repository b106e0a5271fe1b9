#include "launch/tune/tune.h"

#include "analysis/common.h"
#include "launch/tune/server-run.h"
#include "launch/tune/trial.h"

#include <glib/gi18n.h>

guint tm_tune_max_runs(guint runs_each)
{
  return 1 + runs_each * (1 + TM_TUNE_MAX_CANDIDATES);
}

char *tm_tune_describe_run(guint number, guint total, const char *label)
{
  g_autoptr(TmWords) words = tm_words_new();
  return g_strdup_printf(number == 1 ? _("Run %s of at most %s: %s") : _("Run %s of %s: %s"),
                         tm_words_count(words, number), tm_words_count(words, total), label);
}

static void add_once(GPtrArray *variables, const char *variable)
{
  if (g_str_has_prefix(variable, "RUBY_GC_") &&
      !g_ptr_array_find_with_equal_func(variables, variable, g_str_equal, NULL))
    g_ptr_array_add(variables, g_utf8_make_valid(variable, -1));
}

GPtrArray *tm_tune_own_variables(const char *const *overrides)
{
  GPtrArray *variables = g_ptr_array_new_null_terminated(1, g_free, TRUE);
  g_auto(GStrv) own = g_get_environ();
  for (char **item = own; *item; item++) {
    g_autofree char *name = g_strndup(*item, strcspn(*item, "="));
    if (!g_environ_getenv((char **)overrides, name))
      add_once(variables, *item);
  }
  return variables;
}

static GPtrArray *variables_of(const TmSession *session)
{
  GPtrArray *variables = g_ptr_array_new_null_terminated(1, g_free, TRUE);
  for (guint i = 0; i < session->processes->len; i++)
    for (char **item = tm_session_process(session, i)->tuning; item && *item; item++)
      add_once(variables, *item);
  return variables;
}

static void report(const TmTuneRequest *request, guint number, guint total, const char *label)
{
  if (request->report)
    request->report(number, total, label, request->report_data);
}

static TmRun *measure(const TmTuneRequest *request, const TmCandidate *candidate,
                      GCancellable *cancellable, GError **error)
{
  TmTrial trial = {&request->launch, &request->server, candidate->settings};
  TmInterval measured;
  g_autoptr(TmSession) session = tm_trial_run(&trial, &measured, cancellable, error);
  if (!session)
    return NULL;
  TmScope scope = {measured.start, measured.end, request->all_collections, TM_NONE, TM_NONE};
  TmRun *run =
      tm_run_new(session, candidate->label, &scope, NULL, &(TmProgress){cancellable}, error);
  if (run && tm_is_server(&request->server))
    tm_run_measure_as_server(run, session, &scope);
  return run;
}

/* A candidate that breaks the program, as by running it out of memory, is a result too. */
static gboolean try_once(const TmTuneRequest *request, TmTuning *tuning, TmCandidate *candidate,
                         GCancellable *cancellable, GError **error)
{
  g_autoptr(GError) failure = NULL;
  TmRun *run = measure(request, candidate, cancellable, &failure);
  tuning->runs_made++;
  if (run) {
    g_ptr_array_add(candidate->runs, run);
  } else if (candidate->settings->len == 0 || g_cancellable_is_cancelled(cancellable)) {
    g_propagate_error(error, g_steal_pointer(&failure));
    return FALSE;
  } else {
    candidate->failure = g_strdup(failure->message);
    g_ptr_array_set_size(candidate->runs, 0);
  }
  return TRUE;
}

/* Each round starts one further on, so that neither drift nor place favours a candidate. */
static gboolean run_rounds(const TmTuneRequest *request, TmTuning *tuning, TmProgress *progress,
                           GError **error)
{
  guint n_candidates = tuning->candidates->len;
  guint total = 1 + tuning->runs_each * n_candidates;
  for (guint i = 0; i < total - 1; i++) {
    TmCandidate *candidate = tuning->candidates->pdata[(i + i / n_candidates) % n_candidates];
    if (!tm_progress_update(progress, (i + 1.0) / total, error))
      return FALSE;
    if (candidate->failure)
      continue;
    report(request, i + 2, total, candidate->label);
    if (!try_once(request, tuning, candidate, progress ? progress->cancellable : NULL, error))
      return FALSE;
  }
  return TRUE;
}

TmTuning *tm_tune(const TmTuneRequest *request, TmProgress *progress, GError **error)
{
  g_autoptr(TmSettings) settings = tm_settings_copy(request->launch.settings);
  settings->gc_data = TRUE;
  settings->starts_paused = FALSE;
  TmTuneRequest measuring = *request;
  measuring.launch.settings = settings;

  /* The first run warms the caches too, so it is not among the baseline's. */
  report(request, 1, tm_tune_max_runs(request->runs_each), _("Choosing candidates"));
  TmInterval measured;
  g_autoptr(TmSession) first =
      tm_trial_run(&(TmTrial){&measuring.launch, &request->server}, &measured,
                   progress ? progress->cancellable : NULL, error);
  if (!first)
    return NULL;
  g_autoptr(TmTuning) tuning = tm_tuning_plan_range(first, measured);
  tuning->inherited = variables_of(first);
  g_clear_pointer(&first, tm_session_unref);
  measuring.launch.output = NULL;
  tuning->runs_made = 1;
  tuning->runs_each = tuning->candidates->len > 1 ? request->runs_each : 0;
  if (!run_rounds(&measuring, tuning, progress, error))
    return NULL;
  tm_tuning_conclude(tuning);
  return g_steal_pointer(&tuning);
}
