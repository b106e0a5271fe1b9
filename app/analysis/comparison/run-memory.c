#include "analysis/comparison/run-memory.h"

#include "analysis/memory/report.h"
#include "core/heap-snapshot.h"

/* Bytes. A smaller rise is near enough to none that an identical run may not show it. */
#define CLEAR_GROWTH 4e6

/* As with peak RSS, the largest process stands for the run. */
static void measure_retained(TmRun *run, const TmSession *session, const TmScope *scope)
{
  g_autofree bool *is_seen = g_new0(bool, session->processes->len);
  double *retained = &run->values[TM_METRIC_RETAINED_BYTES];
  for (guint32 row = session->heap_snapshots->len; row-- > 0;) {
    const TmHeapSnapshot *snapshot = tm_session_heap_snapshot(session, row);
    if (snapshot->time < scope->from || snapshot->time > scope->to || is_seen[snapshot->process] ||
        !tm_heap_snapshot_is_whole(snapshot))
      continue;
    is_seen[snapshot->process] = true;
    if (snapshot->bytes <= *retained)
      continue;
    *retained = snapshot->bytes;
    run->memory.is_from_end = snapshot->reason == TM_SNAPSHOT_AT_END;
  }
}

/* A steady run's slope is chance, and a ratio of two such would be noise alone. */
static void measure_growth(TmRun *run, const TmMemoryReport *report)
{
  run->memory.verdict = g_strdup(report->title);
  run->memory.grows = tm_memory_grows(report->answer);
  gboolean is_known = report->answer == TM_MEMORY_STEADY ? run->n_served > 0 || report->requests > 0
                                                         : report->answer != TM_MEMORY_UNKNOWN &&
                                                               isfinite(report->growth_per_request);
  if (!is_known)
    return;
  gboolean grows = tm_memory_grows(report->answer) && report->growth > 0;
  run->values[TM_METRIC_GROWTH_PER_REQUEST] = grows ? round(report->growth_per_request) : 0;
  if (!grows)
    return;
  run->memory.growth_error = fmax(report->growth_error / report->requests, 0);
  run->memory.clearly_leaks =
      (report->answer == TM_MEMORY_RETAINED || report->answer == TM_MEMORY_NATIVE) &&
      report->growth >= CLEAR_GROWTH;
}

gboolean tm_run_measure_memory(TmRun *run, TmSession *session, const TmScope *scope,
                               TmProgress *progress, GError **error)
{
  run->values[TM_METRIC_RETAINED_BYTES] = run->values[TM_METRIC_GROWTH_PER_REQUEST] = NAN;
  run->memory.was_recorded = session->follows_objects || session->heap_snapshots->len > 0;
  if (!run->memory.was_recorded || run->only_label)
    return TRUE;
  measure_retained(run, session, scope);
  g_autoptr(TmMemoryReport) report =
      tm_memory_report_new(session, scope, TM_MEMORY_BRIEF, progress, error);
  if (report)
    measure_growth(run, report);
  return report != NULL;
}
