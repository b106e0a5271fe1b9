#include "analysis/findings/analysis.h"

#include "analysis/common.h"
#include "analysis/findings/findings.h"
#include "analysis/findings/judge.h"
#include "analysis/findings/slow-calls.h"

const char *const TM_EVIDENCE_IDS[] = {"statistics", "slow_calls", "triggers", NULL};

static gboolean measure_requests(TmAnalysis *analysis, const TmScope *scope, TmProgress *progress,
                                 GError **error)
{
  analysis->requests = tm_requests_measure(analysis->session, scope);
  analysis->thread_time = tm_thread_time_measure(analysis->session, scope);
  analysis->groups = tm_request_groups_new(analysis->session, scope, progress, error);
  if (analysis->groups)
    analysis->contrasts = tm_contrasts_new(analysis->groups, progress, error);
  return analysis->contrasts != NULL;
}

TmAnalysis *tm_analysis_new(TmSession *session, const TmScope *scope, const TmSettings *filters,
                            TmProgress *progress, GError **error)
{
  g_autoptr(TmAnalysis) analysis = g_new0(TmAnalysis, 1);
  analysis->session = tm_session_ref(session);
  analysis->notes = g_ptr_array_new_with_free_func(g_free);
  analysis->call_verdicts = g_array_new(FALSE, FALSE, sizeof(TmVerdict));
  g_array_set_clear_func(analysis->call_verdicts, (GDestroyNotify)tm_verdict_clear);

  analysis->statistics = tm_statistics_new(session, scope);
  TmProgress unshown = {progress ? progress->cancellable : NULL};
  if (!tm_progress_update(progress, 0.3, error) ||
      !measure_requests(analysis, scope, &unshown, error) ||
      !tm_progress_update(progress, 0.7, error))
    return NULL;
  analysis->triggers = tm_triggers_new(session, analysis->statistics, filters, &unshown, error);
  if (!analysis->triggers || !tm_progress_update(progress, 0.9, error))
    return NULL;
  tm_judge_all(analysis);
  if (!tm_find_all(analysis, &unshown, error))
    return NULL;
  tm_sum_up_time(analysis);
  return g_steal_pointer(&analysis);
}

void tm_analysis_free(TmAnalysis *analysis)
{
  tm_clear_findings(analysis);
  g_ptr_array_unref(analysis->notes);
  tm_verdict_clear(&analysis->run_verdict);
  g_array_unref(analysis->call_verdicts);
  g_clear_pointer(&analysis->requests, g_array_unref);
  g_clear_pointer(&analysis->contrasts, g_ptr_array_unref);
  g_clear_pointer(&analysis->groups, tm_request_groups_unref);
  g_clear_pointer(&analysis->triggers, tm_triggers_free);
  tm_statistics_free(analysis->statistics);
  tm_session_unref(analysis->session);
  g_free(analysis);
}

const TmVerdict *tm_analysis_verdict(const TmAnalysis *analysis)
{
  const TmVerdict *first = (const TmVerdict *)analysis->call_verdicts->data;
  gboolean has_calls = analysis->call_verdicts->len > 0 && first->requests->latency.count > 0;
  return has_calls ? first : &analysis->run_verdict;
}

void tm_analysis_describe_evidence(const TmAnalysis *analysis, TmEvidence evidence, TmSheet *sheet)
{
  if (evidence == TM_EVIDENCE_STATISTICS)
    tm_statistics_describe(analysis->statistics, sheet);
  else if (evidence == TM_EVIDENCE_SLOW_CALLS)
    tm_slow_calls_describe(analysis, sheet);
  else
    tm_triggers_describe(analysis->triggers, sheet);
}

void tm_analysis_write_evidence(const TmAnalysis *analysis, TmJson *json)
{
  tm_statistics_write_json(analysis->statistics, TM_EVIDENCE_IDS[TM_EVIDENCE_STATISTICS], json);
  tm_slow_calls_write_json(analysis, TM_EVIDENCE_IDS[TM_EVIDENCE_SLOW_CALLS], json);
  tm_triggers_write_json(analysis->triggers, json);
}
