/* Derives candidate settings from why a run's GCs ran. */
#include "analysis/causes.h"
#include "analysis/findings/gc-plan.h"
#include "analysis/gc-variables.h"
#include "analysis/memory/survey.h"
#include "launch/tune/tune.h"

#include <glib/gi18n.h>

/* A reason with less of the GC time than this is not worth a candidate. */
#define MIN_PART 0.1
/* Bytes that a trial may always risk. */
#define SMALL_RISK 100e6

static void free_candidate(gpointer data)
{
  TmCandidate *candidate = data;
  g_ptr_array_unref(candidate->settings);
  g_ptr_array_unref(candidate->runs);
  g_free(candidate->failure);
  g_free(candidate);
}

void tm_tuning_free(TmTuning *tuning)
{
  g_ptr_array_unref(tuning->candidates);
  g_clear_pointer(&tuning->inherited, g_ptr_array_unref);
  g_free(tuning->ruby);
  g_free(tuning->collector);
  g_string_free(tuning->text, TRUE);
  g_free(tuning);
}

/* Returns its settings, to be filled in. */
static GPtrArray *add_candidate(TmTuning *tuning, const char *id, const char *label)
{
  TmCandidate *candidate = g_new(TmCandidate, 1);
  *candidate = (TmCandidate){id, label, g_ptr_array_new_with_free_func(g_free),
                             g_ptr_array_new_with_free_func((GDestroyNotify)tm_run_free)};
  g_ptr_array_add(tuning->candidates, candidate);
  return candidate->settings;
}

static void drop_repeats(TmTuning *tuning)
{
  g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (guint i = 0; i < tuning->candidates->len;) {
    const TmCandidate *candidate = tuning->candidates->pdata[i];
    if (g_hash_table_add(seen, tm_export_lines(candidate->settings)))
      i++;
    else
      g_ptr_array_remove_index(tuning->candidates, i);
  }
}

static gboolean matters(const TmStatistics *statistics, TmReason reason)
{
  const TmProcessStatistics *process = tm_statistics_busiest(statistics);
  g_autoptr(GArray) rows = tm_select_by_reason(statistics->session, process->rows, reason);
  return tm_gc_distribution(&statistics->session->gcs, rows, statistics->cost).total >=
         MIN_PART * process->cost;
}

/* As near to `rarer` as the memory allows. Runs are measured, so they may risk twice the budget. */
static TmPlan *plan_heap(const TmSession *session, const TmLife *life, int rarer)
{
  double budget = 2 * tm_plan_budget(tm_session_process(session, life->process)->peak_rss);
  for (; rarer >= 2; rarer = rarer * 2 / 3) {
    g_autoptr(TmPlan) plan = tm_plan_heap(session, life, rarer);
    if (plan && plan->most <= fmax(budget, SMALL_RISK))
      return g_steal_pointer(&plan);
  }
  return NULL;
}

/* Either plan may be NULL. */
static void add_plans(TmTuning *tuning, const char *id, const char *label, const TmPlan *first,
                      const TmPlan *second)
{
  GPtrArray *settings = add_candidate(tuning, id, label);
  if (first)
    tm_plan_copy_lines(first, settings);
  if (second)
    tm_plan_copy_lines(second, settings);
}

static void add_candidates(TmTuning *tuning, const TmStatistics *statistics, const TmLife *life)
{
  const TmSession *session = statistics->session;
  const TmProcess *process = tm_session_process(session, life->process);
  gboolean by_malloc = matters(statistics, TM_REASON_MALLOC);
  gboolean by_old_growth = matters(statistics, TM_REASON_OLD_GROWTH);
  /* Rarer minors also promote fewer objects. */
  gboolean by_slots = by_old_growth || matters(statistics, TM_REASON_FULL_HEAP);

  g_autoptr(TmPlan) heap = by_slots ? plan_heap(session, life, 9) : NULL;
  g_autoptr(TmPlan) large_heap = by_slots ? plan_heap(session, life, 33) : NULL;
  g_autoptr(TmPlan) ratios = by_slots ? tm_plan_free_ratios(process) : NULL;
  g_autoptr(TmPlan) limits = by_malloc       ? tm_plan_malloc_limits(session, life)
                             : by_old_growth ? tm_plan_old_object_limit(process)
                                             : NULL;
  add_plans(tuning, "larger-heap", _("Larger heap"), heap, NULL);
  add_plans(tuning, "much-larger-heap", _("Much larger heap"), large_heap, NULL);
  add_plans(tuning, "more-free-slots", _("More free slots"), ratios, NULL);
  add_plans(tuning, by_malloc ? "malloc-limits" : "old-object-limit",
            by_malloc ? _("Higher malloc limits") : _("Rarer majors"), limits, NULL);
  /* Raising one limit may only let the next one start the GCs. */
  add_plans(tuning, "combined", _("Larger heap and limits"), heap, limits);
}

static gboolean has_leak(const TmSurvey *survey)
{
  for (guint32 i = 0; i < survey->diagnoses->len; i++) {
    TmMemoryAnswer answer = tm_survey_diagnosis(survey, i)->answer;
    if (answer == TM_MEMORY_RETAINED || answer == TM_MEMORY_NATIVE)
      return TRUE;
  }
  return FALSE;
}

TmTuning *tm_tuning_plan(const TmSession *session)
{
  return tm_tuning_plan_range(session, TM_ALL_TIME);
}

TmTuning *tm_tuning_plan_range(const TmSession *session, TmInterval measured)
{
  TmTuning *tuning = g_new0(TmTuning, 1);
  tuning->candidates = g_ptr_array_new_with_free_func(free_candidate);
  tuning->text = g_string_new(NULL);
  tuning->is_server = isfinite(measured.start);
  add_candidate(tuning, "baseline", _("Baseline"));

  /* Settings act on the whole process, whatever was collected. */
  TmScope everything = {measured.start, measured.end, TRUE, TM_NONE, TM_NONE};
  g_autoptr(TmStatistics) statistics = tm_statistics_new(session, &everything);
  const TmProcessStatistics *process = tm_statistics_busiest(statistics);
  if (process) {
    tuning->ruby = g_strdup(tm_session_process(session, process->process)->ruby);
    g_autoptr(TmSurvey) survey = tm_survey_new(session, measured);
    /* A server's memory takes longer to settle than anyone would load it for in each run. */
    tuning->was_unsettled = survey->is_rising;
    tuning->is_growing = tuning->is_server ? has_leak(survey) : survey->is_rising;
    if (!tuning->is_growing)
      add_candidates(tuning, statistics, tm_survey_life(survey, process->process));
  }
  drop_repeats(tuning);
  return tuning;
}
