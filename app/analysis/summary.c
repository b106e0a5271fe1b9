#include "analysis/summary.h"

#include "analysis/common.h"
#include "analysis/host-figures.h"
#include "core/heap-snapshot.h"
#include "core/hosts.h"
#include "core/memory-import.h"

#include <glib/gi18n.h>

TmGcField tm_summary_time_field(guint index)
{
  static const TmGcField fields[TM_SUMMARY_N_TIMES] = {TM_GC_CPU,  TM_GC_WALL,  TM_GC_PAUSE,
                                                       TM_GC_MARK, TM_GC_SWEEP, TM_GC_COMPACT};
  return fields[index];
}

static void measure_times(TmSummary *summary, const GArray *rows)
{
  for (guint i = 0; i < TM_SUMMARY_N_TIMES; i++) {
    TmGcField field = tm_summary_time_field(i);
    summary->times[i] = tm_gc_distribution(&summary->session->gcs, rows, field);
    g_autoptr(TmWords) words = tm_words_new();
    guint known = (guint)summary->times[i].count;
    if (known > 0 && known < rows->len)
      g_ptr_array_add(
          summary->warnings,
          g_strdup_printf(ngettext("The “%s” figures cover only %s of %s GC.",
                                   "The “%s” figures cover only %s of %s GCs.", rows->len),
                          _(tm_gc_field_info(field)->label), tm_words_count(words, known),
                          tm_words_count(words, rows->len)));
  }
}

/* From the first of a process's readings within `times` to the last; NAN if it has none at all. */
static double measure_rise(const TmProcess *process, guint32 counter, TmInterval times)
{
  const GArray *points = tm_counters_find(process->counters, counter);
  if (!points)
    return NAN;
  guint first = tm_count_before(points->data, sizeof(TmPoint), points->len, times.start);
  guint end = tm_count_until(points, times.end);
  return first < end ? tm_point_at(points, end - 1)->value - tm_point_at(points, first)->value : 0;
}

static double count_logged(const TmSession *session, const TmScope *scope, guint32 counter)
{
  double count = 0;
  for (guint i = 0; i < session->processes->len; i++)
    if (scope->process == TM_NONE || scope->process == i)
      count += measure_rise(tm_session_process(session, i), counter, tm_scope_times(scope));
  return count;
}

double tm_summary_process_gcs(const TmSummary *summary, guint32 process)
{
  const TmSession *session = summary->session;
  if (tm_session_is_stat_log(session))
    return measure_rise(tm_session_process(session, process), TM_COUNTER_GCS, TM_ALL_TIME);
  return session->has_gc_data ? summary->process_counts[process] : NAN;
}

TmSummary *tm_summary_new(const TmSession *session, const TmScope *scope)
{
  g_autoptr(GArray) rows = tm_scope_select(scope, session);
  TmSummary *summary = g_new(TmSummary, 1);
  *summary = (TmSummary){.session = session,
                         .count = rows->len,
                         .major_count = tm_count_majors(session, rows),
                         .left_out = tm_count_left_out(session, scope, rows),
                         .process_counts = g_new0(guint, session->processes->len + 1),
                         .logged_count = NAN,
                         .hosts = tm_host_figures_new(session, scope),
                         .requests = tm_requests_measure(session, scope),
                         .warnings = g_ptr_array_new_with_free_func(g_free)};
  for (guint i = 0; i < session->warnings->len; i++)
    g_ptr_array_add(summary->warnings, g_strdup(session->warnings->pdata[i]));
  measure_times(summary, rows);
  if (tm_session_is_stat_log(session)) {
    summary->logged_count = count_logged(session, scope, TM_COUNTER_GCS);
    summary->major_count = count_logged(session, scope, TM_COUNTER_MAJOR_GCS);
  }
  for (guint i = 0; session->partly_read && i < session->processes->len; i++)
    summary->process_counts[i] = (guint)tm_session_process(session, i)->recorded_gcs;
  for (guint32 row = 0; !session->partly_read && row < session->gcs.length; row++)
    summary->process_counts[session->gcs.rows[row].process]++;
  for (guint i = 0; i < summary->requests->len; i++) {
    const TmRequests *requests = &g_array_index(summary->requests, TmRequests, i);
    if (requests->dropped)
      g_ptr_array_add(summary->warnings, tm_requests_explain_drop(session, requests));
  }
  return summary;
}

void tm_summary_free(TmSummary *summary)
{
  g_free(summary->process_counts);
  g_array_unref(summary->hosts);
  g_array_unref(summary->requests);
  g_ptr_array_unref(summary->warnings);
  g_free(summary);
}

/* For other data without GCs, these counts have always been 0 beside "has_gc_data": false. */
static gboolean lacks_records(const TmSummary *summary)
{
  return tm_session_is_stat_log(summary->session) || tm_session_is_heap_dump(summary->session);
}

static void write_processes(const TmSummary *summary, TmJson *json)
{
  tm_json_begin_array(json, "processes");
  for (guint i = 0; i < summary->session->processes->len; i++) {
    const TmProcess *process = tm_session_process(summary->session, i);
    tm_json_begin_object(json, NULL);
    tm_json_number(json, "pid", process->pid ? (double)process->pid : NAN);
    tm_json_host(json, summary->session, i);
    tm_json_number(json, "parent_pid", process->parent_pid ? (double)process->parent_pid : NAN);
    tm_json_string(json, "ruby", process->ruby);
    tm_json_string(json, "program", process->program);
    if (lacks_records(summary)) {
      tm_json_number(json, "gc_count", tm_summary_process_gcs(summary, i));
      tm_json_number(json, "earlier_gc_count",
                     tm_counters_value(process->counters, TM_COUNTER_GCS, -INFINITY));
      tm_json_number(json, "missed_gc_count", NAN);
    } else {
      tm_json_integer(json, "gc_count", summary->process_counts[i]);
      tm_json_integer(json, "earlier_gc_count", (gint64)process->earlier_gcs);
      tm_json_integer(json, "missed_gc_count", (gint64)process->missed_gcs);
    }
    tm_json_number(json, "allocations", process->allocations);
    tm_json_number(json, "peak_rss_bytes", process->peak_rss);
    tm_json_strv(json, "tuning", (const char *const *)process->tuning);
    tm_json_end_object(json);
  }
  tm_json_end_array(json);
}

static void write_gc(const TmSummary *summary, TmJson *json)
{
  tm_json_begin_object(json, "gc");
  tm_json_number(json, "count", lacks_records(summary) ? summary->logged_count : summary->count);
  tm_json_number(json, "major_count", summary->major_count);
  tm_json_integer(json, "left_out_count", summary->left_out);
  for (guint i = 0; i < TM_SUMMARY_N_TIMES; i++) {
    g_autofree char *key = g_strconcat(tm_gc_field_info(tm_summary_time_field(i))->id, "_ms", NULL);
    tm_json_times(json, key, &summary->times[i]);
  }
  tm_json_boolean(json, "phases_are_cpu", summary->session->phases_are_cpu);
  tm_json_end_object(json);
}

static void write_collector(const TmSession *session, const TmRequests *requests, TmJson *json)
{
  const TmCollector *collector = tm_settings_collector(session->settings, requests->collector);
  const TmCollectorResult *result =
      &g_array_index(session->collector_results, TmCollectorResult, requests->collector);
  tm_json_begin_object(json, NULL);
  tm_json_string(json, "name", collector->name);
  tm_json_string(json, "status", TM_STATUS_IDS[collector->status]);
  tm_json_boolean(json, "enabled", collector->enabled);
  tm_json_boolean(json, "matched", result->matched);
  tm_json_string(json, "nearest", result->nearest);
  tm_json_number(json, "calls", requests->calls);
  tm_json_integer(json, "dropped_calls", (gint64)result->dropped_calls);
  tm_json_times(json, "latency_ms", &requests->latency);
  tm_json_share(json, "slowest_gc_share", requests->slowest_gc_share);
  tm_json_end_object(json);
}

static void write_dumps(const TmSession *session, TmJson *json)
{
  tm_json_begin_array(json, "heap_dumps");
  for (guint i = 0; i < session->heap_snapshots->len; i++) {
    const TmHeapSnapshot *dump = tm_session_heap_snapshot(session, i);
    tm_json_begin_object(json, NULL);
    tm_json_string(json, "name", dump->name);
    tm_json_number(json, "objects", dump->objects);
    tm_json_number(json, "bytes", dump->bytes);
    tm_json_end_object(json);
  }
  tm_json_end_array(json);
}

void tm_summary_write_json(const TmSummary *summary, TmJson *json)
{
  const TmSession *session = summary->session;
  tm_json_begin_object(json, NULL);
  tm_json_boolean(json, "complete", session->complete);
  tm_json_boolean(json, "growing", session->growing);
  if (session->is_part) {
    tm_json_begin_object(json, "part");
    tm_json_number(json, "from_s", session->start);
    tm_json_number(json, "to_s", session->end);
    tm_json_end_object(json);
  }
  tm_json_string(json, "recognised_as", session->format);
  tm_json_boolean(json, "has_gc_data", session->has_gc_data);
  tm_host_figures_write_json(summary->hosts, session, json);
  write_processes(summary, json);
  write_gc(summary, json);
  if (tm_session_is_heap_dump(session))
    write_dumps(session, json);
  tm_json_begin_array(json, "collectors");
  for (guint i = 0; i < summary->requests->len; i++)
    write_collector(session, &g_array_index(summary->requests, TmRequests, i), json);
  tm_json_end_array(json);
  tm_json_strings(json, "warnings", summary->warnings);
  tm_json_string(json, "snippet", session->snippet);
  tm_json_end_object(json);
}
