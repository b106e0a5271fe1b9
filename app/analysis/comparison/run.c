#include "analysis/comparison/run.h"

#include "analysis/common.h"
#include "analysis/comparison/run-memory.h"
#include "analysis/comparison/run-methods.h"
#include "analysis/comparison/set-up.h"
#include "analysis/verdict.h"
#include "core/error.h"
#include "core/hosts.h"
#include "settings/settings-edit.h"

#include <glib/gi18n.h>

/* More than a screen has pixels across. */
#define OUTLINE_STRETCHES 2048

const char *const TM_METRIC_IDS[] = {
    "gc_count",           "major_count", "allocations", "gc_time",  "mark_time", "sweep_time",
    "pause_p99",          "pause_max",   "cpu_p99",     "run_time", "peak_rss",  "retained_bytes",
    "growth_per_request", "latency_p50", "latency_p99", NULL};
G_STATIC_ASSERT(G_N_ELEMENTS(TM_METRIC_IDS) == TM_N_METRICS + 1);

const char *tm_metric_label(TmMetric metric)
{
  static const char *const labels[TM_N_METRICS] = {N_("GCs"),
                                                   N_("Major GCs"),
                                                   N_("Objects allocated"),
                                                   N_("GC time"),
                                                   N_("Mark time"),
                                                   N_("Sweep time"),
                                                   N_("Pause p99"),
                                                   N_("Longest pause"),
                                                   N_("GC CPU time p99"),
                                                   N_("Run time"),
                                                   N_("Peak RSS"),
                                                   N_("Retained bytes"),
                                                   N_("Growth per request"),
                                                   N_("Latency p50"),
                                                   N_("Latency p99")};
  return _(labels[metric]);
}

TmUnit tm_metric_unit(TmMetric metric)
{
  if (metric <= TM_METRIC_ALLOCATIONS)
    return TM_UNIT_COUNT;
  return metric >= TM_METRIC_PEAK_RSS && metric < TM_METRIC_LATENCY_P50 ? TM_UNIT_BYTES
                                                                        : TM_UNIT_DURATION;
}

static char *describe_method(const TmSession *session)
{
  if (session->recorded && session->settings && session->follows_objects)
    return g_strdup_printf(session->has_allocations
                               ? _("recorded in %s mode with allocations and the heap")
                               : _("recorded in %s mode with the heap"),
                           TM_MODE_IDS[session->settings->mode]);
  if (session->recorded && session->settings)
    return g_strdup_printf(session->has_allocations ? _("recorded in %s mode with allocations")
                                                    : _("recorded in %s mode"),
                           TM_MODE_IDS[session->settings->mode]);
  if (!session->has_gc_data)
    return g_strdup(_("imported without GC data"));
  TmGcField cost = tm_session_cost_field(session);
  if (session->profile != TM_PROFILE_NONE)
    return g_strdup(_("imported from another profiler"));
  if (cost == TM_GC_PAUSE)
    return g_strdup(_("imported with pause times"));
  /* JRuby's one figure is elapsed time, although it is kept as the CPU time. */
  if (cost == TM_GC_WALL || session->clock == TM_CLOCK_WALL)
    return g_strdup(_("imported with wall times"));
  return g_strdup(_("imported with CPU times"));
}

static char *describe_collectors(const TmSettings *settings)
{
  GString *text = g_string_new(settings->initially_on ? "ON" : "OFF");
  for (guint i = 0; i < settings->collectors->len; i++) {
    const TmCollector *collector = tm_settings_collector(settings, i);
    if (collector->enabled)
      g_string_append_printf(text, ", %s %s", TM_STATUS_IDS[collector->status], collector->name);
  }
  return g_string_free(text, FALSE);
}

static const char *find_flaw(const TmSession *session)
{
  if (session->growing)
    return _("it is still being recorded");
  if (session->is_part)
    return _("it is part of a longer recording");
  if (!session->complete)
    return _("its data was cut short");
  for (guint i = 0; i < session->processes->len; i++)
    if (tm_session_process(session, i)->missed_gcs > 0)
      return _("some of its GCs ran unseen");
  return NULL;
}

/* A figure that only some GCs have would pass for a low one. Where a recording shows that
 * no GC ran, their time is truly zero. */
static TmDistribution measure_field(const TmSession *session, const GArray *rows, TmGcField field)
{
  TmDistribution figures = tm_gc_distribution(&session->gcs, rows, field);
  gboolean measured = session->recorded     ? session->has_gc_data
                      : session->gcs.length ? session->gcs.columns[field] != NULL
                                            : session->has_gc_data && field != TM_GC_CPU;
  double fill = rows->len == 0 && measured ? 0 : NAN;
  return rows->len > 0 && figures.count == rows->len ? figures : (TmDistribution){0,    fill, fill,
                                                                                  fill, fill, fill};
}

static void measure_gc(TmRun *run, const TmSession *session, const GArray *rows)
{
  TmDistribution pauses = measure_field(session, rows, TM_GC_PAUSE);
  run->values[TM_METRIC_GC_COUNT] = session->has_gc_data ? rows->len : NAN;
  run->values[TM_METRIC_MAJOR_COUNT] = tm_count_majors(session, rows);
  run->values[TM_METRIC_GC_TIME] = measure_field(session, rows, run->cost).total;
  run->values[TM_METRIC_MARK_TIME] = measure_field(session, rows, TM_GC_MARK).total;
  run->values[TM_METRIC_SWEEP_TIME] = measure_field(session, rows, TM_GC_SWEEP).total;
  run->values[TM_METRIC_PAUSE_P99] = pauses.p99;
  run->values[TM_METRIC_PAUSE_MAX] = pauses.max;
  run->values[TM_METRIC_CPU_P99] = measure_field(session, rows, TM_GC_CPU).p99;
}

/* The processes' own counts are whole; those of GCs stop at the last one. */
static void measure_whole_run(TmRun *run, const TmSession *session)
{
  double allocations = session->processes->len ? 0 : NAN;
  double peak_rss = NAN;
  for (guint i = 0; i < session->processes->len; i++) {
    allocations += tm_session_process(session, i)->allocations;
    peak_rss = fmax(peak_rss, tm_session_process(session, i)->peak_rss);
  }
  run->values[TM_METRIC_ALLOCATIONS] = allocations;
  run->values[TM_METRIC_PEAK_RSS] = peak_rss;
  run->values[TM_METRIC_RUN_TIME] = session->recorded ? session->end - session->start : NAN;
}

static void measure_range(TmRun *run, const TmSession *session, TmScope scope)
{
  scope.all_collections = TRUE;
  g_autoptr(GArray) rows = tm_scope_select(&scope, session);
  run->values[TM_METRIC_ALLOCATIONS] =
      tm_gc_distribution(&session->gcs, rows, TM_GC_ALLOCATIONS).total;
  run->values[TM_METRIC_PEAK_RSS] = tm_gc_distribution(&session->gcs, rows, TM_GC_RSS).max;
  run->values[TM_METRIC_RUN_TIME] = NAN;
}

static void trace_outline(TmRun *run, const TmSession *session, const TmScope *scope,
                          const GArray *rows)
{
  double start = MAX(session->start, scope->from);
  run->length = MAX(MIN(session->end, scope->to) - start, 0);
  g_autofree double *costs = g_new(double, rows->len);
  double last_stretch = -1;
  for (guint i = 0; i < rows->len; i++) {
    costs[i] = tm_gc_table_get(&session->gcs, tm_row_at(rows, i), run->cost);
    TmRunPoint point = {tm_gc_table_get(&session->gcs, tm_row_at(rows, i), TM_GC_START) - start,
                        costs[i]};
    double stretch = run->length > 0 ? floor(point.time / run->length * OUTLINE_STRETCHES) : 0;
    if (isnan(point.cost))
      continue;
    if (stretch != last_stretch)
      g_array_append_val(run->outline, point);
    TmRunPoint *kept = &g_array_index(run->outline, TmRunPoint, run->outline->len - 1);
    if (point.cost > kept->cost)
      *kept = point;
    last_stretch = stretch;
  }
  tm_histogram_add(&run->histogram, costs, rows->len, 1);
}

static gint compare_latencies(gconstpointer a, gconstpointer b)
{
  return tm_compare_falling(((const TmRunLatency *)a)->latency.total,
                            ((const TmRunLatency *)b)->latency.total);
}

static void measure_latencies(TmRun *run, const TmSession *session, const TmScope *scope)
{
  g_autoptr(GArray) all = tm_requests_measure(session, scope);
  for (guint i = 0; i < all->len; i++) {
    const TmRequests *requests = &g_array_index(all, TmRequests, i);
    if (!tm_requests_are_judged(session, requests) || requests->latency.count == 0)
      continue;
    TmRunLatency latency = {g_strdup(requests->name), requests->latency, requests->without_gc.p99};
    g_autoptr(GArray) values = tm_requests_latencies(session, scope, i);
    tm_histogram_add(&latency.histogram, (double *)values->data, values->len, 1);
    g_array_append_val(run->latencies, latency);
  }
  g_array_sort(run->latencies, compare_latencies);
}

static double count_served(const TmRun *run)
{
  double count = 0;
  GHashTableIter iterator;
  g_hash_table_iter_init(&iterator, run->labels);
  for (TmRunLabel *label; g_hash_table_iter_next(&iterator, NULL, (gpointer *)&label);)
    count += label->kind == TM_REQUEST_COLLECTOR ? 0 : label->count;
  return count;
}

/* A program that execs another is still one thread. Imported data does not tell. */
static gboolean has_one_thread(const TmSession *session)
{
  g_autofree guint *n_threads = g_new0(guint, session->processes->len + 1);
  for (guint i = 0; i < session->threads->len; i++)
    if (++n_threads[tm_session_thread(session, i)->process] > 1)
      return FALSE;
  for (guint i = 1; i < session->processes->len; i++)
    if (tm_session_process(session, i)->pid != tm_session_process(session, 0)->pid)
      return FALSE;
  return session->recorded;
}

static void clear_latency(gpointer latency)
{
  g_free(((TmRunLatency *)latency)->collector);
}

static TmRun *describe_run(const TmSession *session, const char *name)
{
  TmRun *run = g_new(TmRun, 1);
  *run = (TmRun){
      .name = g_utf8_make_valid(name, -1),
      .latencies = g_array_new(FALSE, FALSE, sizeof(TmRunLatency)),
      .method = describe_method(session),
      .ruby = session->processes->len ? g_strdup(tm_session_process(session, 0)->ruby) : NULL,
      .collectors = session->settings ? describe_collectors(session->settings) : NULL,
      .set_up = tm_set_up_of(session),
      .flaw = find_flaw(session),
      .was_paused = session->pauses && session->pauses->len > 0,
      .exit_status = session->exit_status,
      .clock = session->clock,
      .cost = session->gcs.length ? tm_session_cost_field(session) : TM_GC_PAUSE,
      .outline = g_array_new(FALSE, FALSE, sizeof(TmRunPoint)),
      .profile = session->profile,
      .weight_unit = session->weight_unit,
  };
  g_array_set_clear_func(run->latencies, clear_latency);
  return run;
}

gboolean tm_run_check_session(const TmSession *session, GError **error)
{
  if (tm_session_is_merged(session)) {
    g_set_error_literal(
        error, TM_ERROR, TM_ERROR_UNAVAILABLE,
        _("Several sessions that are open as one are not one run. Add their files instead."));
    return FALSE;
  }
  if (session->recorded || session->has_gc_data || session->profile != TM_PROFILE_NONE)
    return TRUE;
  g_set_error_literal(error, TM_ERROR, TM_ERROR_UNAVAILABLE,
                      session->warnings->len ? session->warnings->pdata[0]
                                             : _("This session has no GC data."));
  return FALSE;
}

TmRun *tm_run_new_chosen(TmSession *session, const char *name, const TmScope *scope,
                         const TmSettings *filters, const TmRunChoice *choice, TmProgress *progress,
                         GError **error)
{
  TmScope range = {scope->from, scope->to, scope->all_collections, TM_NONE, TM_NONE};
  g_autoptr(GArray) rows = tm_scope_select(&range, session);
  g_autoptr(TmRun) run = describe_run(session, name);
  run->left_out = tm_count_left_out(session, &range, rows);
  run->is_cut_by_range = range.from > session->start || range.to < session->end;
  measure_gc(run, session, rows);
  if (tm_scope_has_range(&range))
    measure_range(run, session, range);
  else
    measure_whole_run(run, session);
  if (!run->flaw && session->has_gc_data &&
      (range.from > session->end || range.to < session->start))
    run->flaw = _("the range lies outside it");
  trace_outline(run, session, &range, rows);
  measure_latencies(run, session, &range);

  run->only_label = choice->label ? g_utf8_make_valid(choice->label, -1) : NULL;
  run->state = choice->state;
  run->labels = tm_run_labels_measure(session, &range, choice->label, progress, error);
  if (!run->labels ||
      !tm_run_measure_methods(run, session, &range, filters, choice, progress, error))
    return NULL;
  run->n_served = count_served(run);
  if (!tm_run_measure_memory(run, session, &range, progress, error))
    return NULL;
  run->is_sequential = run->n_served == 0 && has_one_thread(session);
  return g_steal_pointer(&run);
}

void tm_run_free(TmRun *run)
{
  g_free(run->name);
  g_free(run->method);
  g_free(run->ruby);
  g_free(run->collectors);
  g_clear_pointer(&run->set_up, g_array_unref);
  g_array_unref(run->latencies);
  g_array_unref(run->outline);
  g_clear_pointer(&run->labels, g_hash_table_unref);
  g_clear_pointer(&run->stacks, tm_run_stacks_free);
  g_free(run->only_label);
  g_free(run->memory.verdict);
  g_free(run->methods_problem);
  g_clear_pointer(&run->methods, g_hash_table_unref);
  g_free(run);
}

const TmRunLatency *tm_run_find_latency(const TmRun *run, const char *collector)
{
  for (guint i = 0; collector && i < run->latencies->len; i++) {
    const TmRunLatency *latency = &g_array_index(run->latencies, TmRunLatency, i);
    if (tm_collector_names_equal(latency->collector, collector))
      return latency;
  }
  return NULL;
}

double tm_run_value(const TmRun *run, TmMetric metric, const char *collector)
{
  if (metric < TM_METRIC_LATENCY_P50)
    return run->values[metric];
  const TmRunLatency *found = tm_run_find_latency(run, collector);
  return !found ? NAN : metric == TM_METRIC_LATENCY_P50 ? found->latency.p50 : found->latency.p99;
}
