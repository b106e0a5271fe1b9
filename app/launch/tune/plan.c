/* Derives candidate settings from why a run's collections ran. */
#include "core/analysis/causes.h"
#include "core/analysis/gc-variables.h"
#include "launch/tune/tune.h"

#include <glib/gi18n.h>

/* A reason with less of the GC time than this is not worth a candidate. */
#define MIN_PART 0.1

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

static void add_candidates(TmTuning *tuning, const TmStatistics *statistics)
{
  const TmProcessStatistics *process = tm_statistics_busiest(statistics);
  gboolean by_malloc = matters(statistics, TM_REASON_MALLOC);
  gboolean by_old_growth = matters(statistics, TM_REASON_OLD_GROWTH);
  /* Rarer minors also promote fewer objects. */
  gboolean by_slots = by_old_growth || matters(statistics, TM_REASON_FULL_HEAP);

  if (by_slots) {
    tm_suggest_initial_heap(statistics, process, 8,
                            add_candidate(tuning, "larger-heap", _("Larger heap")));
    tm_suggest_initial_heap(statistics, process, 32,
                            add_candidate(tuning, "much-larger-heap", _("Much larger heap")));
    tm_suggest_free_ratios(statistics, process,
                           add_candidate(tuning, "more-free-slots", _("More free slots")));
  }
  if (by_malloc)
    tm_suggest_malloc_limits(statistics, process,
                             add_candidate(tuning, "malloc-limits", _("Higher malloc limits")));
  else if (by_old_growth)
    tm_suggest_old_object_limit(statistics, process,
                                add_candidate(tuning, "old-object-limit", _("Rarer majors")));

  /* Raising one limit may only let the next one start the collections. */
  if (by_slots && (by_malloc || by_old_growth)) {
    GPtrArray *settings = add_candidate(tuning, "combined", _("Larger heap and limits"));
    tm_suggest_initial_heap(statistics, process, 8, settings);
    if (by_malloc)
      tm_suggest_malloc_limits(statistics, process, settings);
    if (by_old_growth)
      tm_suggest_old_object_limit(statistics, process, settings);
  }
}

TmTuning *tm_tuning_plan(const TmSession *session)
{
  TmTuning *tuning = g_new0(TmTuning, 1);
  tuning->candidates = g_ptr_array_new_with_free_func(free_candidate);
  tuning->text = g_string_new(NULL);
  add_candidate(tuning, "baseline", _("Baseline"));

  /* Settings act on the whole process, whatever was collected. */
  TmScope everything = TM_SCOPE_WHOLE;
  everything.all_collections = TRUE;
  g_autoptr(TmStatistics) statistics = tm_statistics_new(session, &everything);
  const TmProcessStatistics *process = tm_statistics_busiest(statistics);
  if (process) {
    tuning->ruby = g_strdup(tm_session_process(session, process->process)->ruby);
    add_candidates(tuning, statistics);
  }
  drop_repeats(tuning);
  return tuning;
}
