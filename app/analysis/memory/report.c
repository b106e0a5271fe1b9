#include "analysis/common.h"
#include "analysis/memory/imported.h"
#include "analysis/memory/report-private.h"
#include "analysis/objects/census.h"
#include "core/heap-snapshot.h"
#include "core/memory-import.h"

#include <glib/gi18n.h>

const char *const TM_MEMORY_ANSWER_IDS[] = {"unknown", "steady",   "growing",     "fragmentation",
                                            "native",  "retained", "uncollected", NULL};

enum {
  ROWS_SHOWN = 10
};

/* Of the time from the start of a rise to the newer snapshot. */
#define LATEST_OLDER_PART 0.7

static gboolean overlaps(TmInterval times, const TmScope *scope)
{
  return !(times.start > scope->to) && !(times.end < scope->from);
}

/* Growth, then memory that only lies free, then a doubt, then a steady state. */
static int rank_of(const TmDiagnosis *diagnosis, const TmScope *scope)
{
  if (tm_memory_grows(diagnosis->answer))
    return !overlaps(diagnosis->times, scope) ? 2 : diagnosis->basis == TM_BASIS_IDLE ? 3 : 4;
  return diagnosis->answer == TM_MEMORY_STEADY ? 1 : diagnosis->basis == TM_BASIS_NONE ? 0 : 2;
}

/* Among steady ones, that which does the work. */
static double weight_of(const TmSession *session, const TmSurvey *survey, guint32 process)
{
  const TmDiagnosis *diagnosis = tm_survey_diagnosis(survey, process);
  const TmLife *life = tm_survey_life(survey, process);
  if (diagnosis->answer != TM_MEMORY_STEADY && diagnosis->basis != TM_BASIS_NONE)
    return tm_diagnosis_weight(diagnosis);
  return life->requests > 0
             ? 1e15 + life->requests
             : fmax(tm_session_process(session, process)->allocations, life->rows->len);
}

static guint32 choose_process(const TmSession *session, const TmSurvey *survey,
                              const TmScope *scope)
{
  if (scope->process != TM_NONE)
    return scope->process;
  guint32 chosen = TM_NONE;
  int best_rank = -1;
  double best_weight = 0;
  for (guint32 i = 0; i < survey->lives->len; i++) {
    int rank = rank_of(tm_survey_diagnosis(survey, i), scope);
    double weight = weight_of(session, survey, i);
    if (overlaps(tm_survey_life(survey, i)->span, scope) &&
        (rank > best_rank || (rank == best_rank && weight > best_weight))) {
      chosen = i;
      best_rank = rank;
      best_weight = weight;
    }
  }
  return chosen;
}

static gboolean is_usable(const TmMemoryReport *report, guint32 row)
{
  const TmHeapSnapshot *snapshot = tm_session_heap_snapshot(report->session, row);
  const TmKept *kept = &tm_memory_report_diagnosis(report)->kept;
  return snapshot->process == report->process &&
         tm_dump_is_usable(report->session, row, tm_scope_times(&report->scope)) &&
         !(kept->let_go_at_end && snapshot->time > kept->held_until);
}

/* The nearest to `time` before the row `end`. One from after `earliest` is better than any other.
 */
static guint32 nearest_snapshot(const TmMemoryReport *report, guint32 end, double time,
                                double earliest)
{
  guint32 best = TM_NONE;
  for (guint32 row = 0; row < end; row++) {
    if (!is_usable(report, row))
      continue;
    double known =
        best == TM_NONE ? -INFINITY : tm_session_heap_snapshot(report->session, best)->time;
    double next = tm_session_heap_snapshot(report->session, row)->time;
    if (best == TM_NONE || known < earliest || next - time <= time - known)
      best = row;
  }
  return best;
}

static void choose_snapshots(TmMemoryReport *report, const TmLife *life)
{
  const TmScope *scope = &report->scope;
  double start = isfinite(scope->from) || tm_session_is_heap_dump(report->session)
                     ? scope->from
                     : tm_memory_report_diagnosis(report)->times.start;
  report->newer =
      nearest_snapshot(report, report->session->heap_snapshots->len, scope->to, -INFINITY);
  if (report->newer == TM_NONE ||
      tm_session_heap_snapshot(report->session, report->newer)->time <= scope->from)
    return;
  report->older = nearest_snapshot(report, report->newer, start,
                                   isfinite(scope->from) ? -INFINITY : life->booted);
  if (report->older == TM_NONE || isfinite(scope->from) || !report->session->recorded ||
      report->answer != TM_MEMORY_RETAINED)
    return;
  /* Before the leak's rise, a table that is being built may outgrow it. */
  guint32 warm = nearest_snapshot(report, report->newer, start, start);
  double length = tm_session_heap_snapshot(report->session, report->newer)->time - start;
  if (tm_session_heap_snapshot(report->session, warm)->time <= start + LATEST_OLDER_PART * length)
    report->older = warm;
}

static double measure_retained(const TmMemoryReport *report)
{
  if (report->newer != TM_NONE)
    return tm_session_heap_snapshot(report->session, report->newer)->bytes;
  if (!report->session->follows_objects)
    return NAN;
  g_autoptr(GPtrArray) series = tm_alive_series_new(report->session);
  const GArray *points = series->pdata[report->process];
  guint count = tm_count_until(points, report->scope.to);
  return count > 1 ? g_array_index(points, TmAlivePoint, count - 1).bytes : NAN;
}

static double count_requests(const TmMemoryReport *report)
{
  if (!report->session->recorded)
    return NAN;
  double count = 0;
  TmRequestWalk walk = {report->session};
  for (const TmSlice *request; (request = tm_request_walk_next(&walk, report->times.end));)
    count += request->start >= report->times.start &&
             tm_session_thread(report->session, request->thread)->process == report->process;
  return count;
}

static TmInterval intersect(TmInterval a, TmInterval b)
{
  TmInterval both = {fmax(a.start, b.start), fmin(a.end, b.end)};
  return both.start < both.end && !isnan(a.start) ? both : (TmInterval){NAN, NAN};
}

static void measure_growth(TmMemoryReport *report)
{
  const TmDiagnosis *diagnosis = tm_memory_report_diagnosis(report);
  const TmRise *rise = tm_diagnosis_rise(diagnosis);
  TmInterval range = tm_scope_times(&report->scope);
  report->times = intersect(diagnosis->times, range);
  gboolean is_in_bytes =
      diagnosis->basis != TM_BASIS_SURVIVORS || diagnosis->growth.survivor_unit == TM_UNIT_BYTES;
  if (rise && is_in_bytes && report->times.start == rise->from.time &&
      report->times.end == rise->to.time) {
    report->growth = tm_rise_gain(rise);
    if (diagnosis->basis == TM_BASIS_KEPT && diagnosis->kept.error > 0)
      report->growth_error = diagnosis->kept.error;
    return;
  }

  gboolean is_of_kept = diagnosis->basis == TM_BASIS_KEPT || diagnosis->answer == TM_MEMORY_STEADY;
  const GArray *points = is_of_kept ? diagnosis->kept.sizes : NULL;
  if (!points)
    points = tm_counters_find(tm_session_process(report->session, report->process)->counters,
                              TM_COUNTER_RESIDENT);
  if (!points)
    return;
  if (diagnosis->basis == TM_BASIS_IDLE ||
      (isnan(report->times.start) && tm_scope_has_range(&report->scope)))
    report->times = tm_scope_has_range(&report->scope) ? range : diagnosis->times;
  report->times =
      intersect(report->times, (TmInterval){tm_point_at(points, 0)->time,
                                            tm_point_at(points, points->len - 1)->time});
  if (!isnan(report->times.start))
    report->growth = tm_gain_within(points, report->times.start, report->times.end);
}

static void answer_for_process(TmMemoryReport *report, const TmLife *life)
{
  const TmDiagnosis *diagnosis = tm_memory_report_diagnosis(report);
  report->lies_outside =
      tm_memory_grows(diagnosis->answer) && !overlaps(diagnosis->times, &report->scope);
  report->answer = report->lies_outside ? TM_MEMORY_UNKNOWN : diagnosis->answer;
  choose_snapshots(report, life);
  report->retained_bytes = measure_retained(report);
  measure_growth(report);
  if (isnan(report->times.start))
    return;
  report->requests = count_requests(report);
  report->growth_per_request = tm_ratio(report->growth, report->requests);
  if (report->session->clock == TM_CLOCK_WALL)
    report->growth_per_second = tm_ratio(report->growth, report->times.end - report->times.start);
}

static TmMemoryReport *begin_report(TmSession *session, const TmScope *scope,
                                    const TmSurvey *survey)
{
  TmMemoryReport *report = g_new(TmMemoryReport, 1);
  *report = (TmMemoryReport){
      .session = tm_session_ref(session),
      .process = choose_process(session, survey, scope),
      .times = {NAN, NAN},
      .requests = NAN,
      .growth = NAN,
      .growth_per_second = NAN,
      .growth_per_request = NAN,
      .growth_error = NAN,
      .retained_bytes = NAN,
      .sites = g_array_new(FALSE, FALSE, sizeof(TmMemorySite)),
      .holders = g_array_new(FALSE, FALSE, sizeof(TmMemoryHolder)),
      .site_measure = TM_OBJECTS_ALIVE,
      .older = TM_NONE,
      .newer = TM_NONE,
      .notes = g_ptr_array_new_with_free_func(g_free),
      .rows_shown = ROWS_SHOWN,
      .scope = *scope,
      .diagnoses = g_array_ref(survey->diagnoses),
  };
  g_array_set_clear_func(report->sites, (GDestroyNotify)tm_memory_site_clear);
  g_array_set_clear_func(report->holders, (GDestroyNotify)tm_memory_holder_clear);
  if (report->process != TM_NONE)
    answer_for_process(report, tm_survey_life(survey, report->process));
  return report;
}

static TmMemoryReport *make_report(TmSession *session, const TmScope *scope, const TmSurvey *survey,
                                   TmMemoryDepth depth, TmHeapPair *known, TmProgress *progress,
                                   GError **error)
{
  g_autoptr(TmSurvey) own_survey = survey ? NULL : tm_survey_new(session, tm_scope_times(scope));
  g_autoptr(TmMemoryReport) report = begin_report(session, scope, survey ? survey : own_survey);
  TmProgress unshown = {progress ? progress->cancellable : NULL};
  if (!tm_progress_update(progress, 0.1, error) ||
      !tm_memory_list_sampled_sites(report, &unshown, error) ||
      !tm_progress_update(progress, 0.2, error) ||
      (depth == TM_MEMORY_FULL && !tm_memory_list_holders(report, known, progress, error)))
    return NULL;
  tm_memory_word_verdict(report);
  return g_steal_pointer(&report);
}

TmMemoryReport *tm_memory_report_new(TmSession *session, const TmScope *scope, TmMemoryDepth depth,
                                     TmProgress *progress, GError **error)
{
  return make_report(session, scope, NULL, depth, NULL, progress, error);
}

TmMemoryReport *tm_memory_report_renew(TmSession *session, const TmScope *scope, TmHeapPair *known,
                                       TmProgress *progress, GError **error)
{
  return make_report(session, scope, NULL, TM_MEMORY_FULL, known, progress, error);
}

TmMemoryReport *tm_memory_report_from(TmSession *session, const TmScope *scope,
                                      const TmSurvey *survey, TmProgress *progress, GError **error)
{
  return make_report(session, scope, survey, TM_MEMORY_BRIEF, NULL, progress, error);
}

TmScope tm_memory_scope_for(TmSession *session, const TmScope *scope, TmObjectMeasure measure)
{
  if (measure != TM_OBJECTS_GROWING || !session->follows_objects)
    return *scope;
  g_autoptr(TmSurvey) survey = tm_survey_new(session, tm_scope_times(scope));
  g_autoptr(TmMemoryReport) report = begin_report(session, scope, survey);
  return report->answer == TM_MEMORY_RETAINED ? tm_memory_report_growth_scope(report) : *scope;
}

char *tm_memory_headline(TmSession *session, const TmScope *scope)
{
  if (session->partly_read || !session->has_gc_data)
    return NULL;
  g_autoptr(TmMemoryReport) report =
      tm_memory_report_new(session, scope, TM_MEMORY_BRIEF, NULL, NULL);
  if (!tm_memory_grows(report->answer))
    return NULL;
  /* Translators: %s is a verdict, such as "Grows by 1 MB a request: GC does not run". */
  return g_strdup_printf(
      _("Memory: %s. The Memory page and “tidemark-cli memory” have the evidence."), report->title);
}

void tm_memory_report_free(TmMemoryReport *report)
{
  g_free(report->title);
  g_free(report->text);
  g_array_unref(report->sites);
  g_array_unref(report->holders);
  g_clear_pointer(&report->heaps, tm_heap_pair_unref);
  g_ptr_array_unref(report->notes);
  g_array_unref(report->diagnoses);
  tm_session_unref(report->session);
  g_free(report);
}
