#include "analysis/common.h"
#include "analysis/verdict-private.h"

#include <glib/gi18n.h>

/* Seconds; shorter runs are mostly start-up. */
#define MIN_RUN_TIME 0.05
#define MIN_IMPORTED_GCS 10

const char *tm_title_for_run(TmBlame blame)
{
  if (blame == TM_BLAME_GC)
    return _("GC is a main cost of this run");
  if (blame == TM_BLAME_PARTLY_GC)
    return _("GC is part of the cost of this run");
  return _("GC is not the cause of the time that this run took");
}

static TmVerdict judge_share(const TmStatistics *statistics, const TmProcessStatistics *process)
{
  g_autoptr(TmWords) words = tm_words_new();
  const TmSession *session = statistics->session;
  const TmKindStatistics *all = &statistics->kinds[TM_KIND_ALL];
  double share = tm_process_run_share(process);
  double longest = statistics->has_stalls ? all->stalls.max : all->costs.max;
  const char *evidence = tm_words_take(
      words, g_strdup_printf(statistics->has_stalls
                                 ? _("GC took %s of the run time, and its longest stall was %s.")
                             : session->clock == TM_CLOCK_CPU
                                 ? _("GC took %s of the CPU time, and the longest GC took %s.")
                                 : _("GC took %s of the run time, and the longest GC took %s."),
                             tm_words_share(words, share), tm_words_time(words, longest)));

  /* GC::Profiler's CPU times were seen to be as low as half of the truth. */
  gboolean understated = !session->recorded && session->clock == TM_CLOCK_CPU;
  TmBlame blame = tm_blame_for_share(share);
  TmVerdict verdict;
  if (blame == TM_BLAME_NOT_GC && longest >= TM_NOTABLE_STALL)
    verdict = tm_verdict_make(TM_BLAME_PARTLY_GC,
                              g_strdup(_("GC takes little of this run, but some GCs are long")),
                              "%s", evidence);
  else if (blame == TM_BLAME_NOT_GC && understated && 2 * share >= TM_NOTABLE_SHARE)
    verdict = tm_verdict_unknown(evidence);
  else
    verdict = tm_verdict_make(blame, g_strdup(tm_title_for_run(blame)), "%s", evidence);
  if (understated)
    tm_verdict_append(&verdict, _("GC::Profiler misses much of the marking, so the true share may "
                                  "be twice that, and major GCs far longer."));
  if (statistics->processes->len > 1) {
    const char *name = tm_words_take(words, tm_name_process(session, process->process));
    tm_verdict_append(
        &verdict, tm_words_take(words, g_strdup_printf(_("The share is that of process %s, which "
                                                         "spent longest in GC."),
                                                       name)));
  }
  return verdict;
}

/* GC's share of the run time, with the GCs that the scope leaves out. */
static double share_of_all(const TmStatistics *statistics)
{
  TmScope everything = statistics->scope;
  everything.all_collections = TRUE;
  g_autoptr(GArray) rows = tm_scope_select(&everything, statistics->session);
  return tm_ratio(tm_gc_distribution(&statistics->session->gcs, rows, statistics->cost).total,
                  statistics->run_time);
}

static TmVerdict judge_gcs(const TmStatistics *statistics)
{
  const TmSession *session = statistics->session;
  const TmProcessStatistics *process = tm_statistics_busiest(statistics);
  if (!session->has_gc_data && session->n_samples > 0)
    return tm_judge_samples(session, &statistics->scope);
  if (!session->has_gc_data)
    return tm_verdict_unknown(_("This session has no GC data."));
  /* Most imports show a process only from its first GC to its last. */
  gboolean watched =
      session->recorded || (process && !isnan(tm_session_process(session, process->process)->end));
  if (!watched && (!process || process->rows->len < MIN_IMPORTED_GCS))
    return tm_verdict_unknown(_("So few GCs say little about the run as a whole."));
  if (!process || (watched && !(statistics->run_time > 0)))
    return tm_verdict_unknown(_("No recorded process ran here."));
  if (statistics->rows->len == 0)
    return tm_verdict_make(TM_BLAME_NOT_GC, g_strdup(tm_title_for_run(TM_BLAME_NOT_GC)), "%s",
                           statistics->left_out ? _("No GC started while collection was ON.")
                                                : _("No GC started here."));
  if (isnan(tm_process_run_share(process)))
    return tm_verdict_unknown(
        _("This data does not say both how long the GCs took and when they ran."));
  if (process->run_time < MIN_RUN_TIME && !tm_scope_has_range(&statistics->scope))
    return tm_verdict_unknown(
        session->end - session->start < MIN_RUN_TIME
            ? _("The run is so short that it is mostly start-up.")
            : _("The process that spent longest in GC ran too briefly to judge."));
  return judge_share(statistics, process);
}

TmVerdict tm_judge_run(const TmStatistics *statistics)
{
  TmVerdict verdict = judge_gcs(statistics);
  double whole_share = statistics->left_out > 0 ? share_of_all(statistics) : NAN;
  if (verdict.blame == TM_BLAME_NOT_GC && statistics->left_out > 0 &&
      (statistics->rows->len == 0 || whole_share >= TM_NOTABLE_SHARE)) {
    tm_verdict_clear(&verdict);
    verdict = tm_verdict_unknown(_("The GCs that matter started while collection was OFF. Include "
                                   "uncollected GCs to judge the whole run."));
  }
  if (!isnan(whole_share)) {
    g_autofree char *share = tm_format_value(whole_share, TM_UNIT_SHARE);
    g_autofree char *text =
        g_strdup_printf(_("With the uncollected GCs, GC took %s of the run time."), share);
    tm_verdict_append(&verdict, text);
  }
  tm_verdict_doubt_acquittal(&verdict, statistics->session);
  if (verdict.blame != TM_BLAME_UNKNOWN && statistics->session->recorded &&
      statistics->session->slices[TM_SLICE_CALL]->len == 0 &&
      statistics->session->slices[TM_SLICE_REQUEST]->len == 0 && statistics->rows->len > 0)
    tm_verdict_append(&verdict, _("To judge single requests, add the method that handles one as a "
                                  "collector, with the status Collect."));
  return verdict;
}
