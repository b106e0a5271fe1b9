#include "analysis/common.h"
#include "analysis/statistics.h"
#include "core/hosts.h"

static void write_windows(const TmKindStatistics *kind, TmJson *json)
{
  tm_json_begin_array(json, "worst_windows");
  for (guint i = 0; i < TM_N_WINDOWS; i++) {
    tm_json_begin_object(json, NULL);
    tm_json_milliseconds(json, "width_ms", TM_WINDOW_WIDTHS[i]);
    tm_json_share(json, "share", kind->windows[i].share);
    tm_json_instant(json, "start_s", kind->windows[i].start);
    tm_json_end_object(json);
  }
  tm_json_end_array(json);
}

static void write_kind(const TmStatistics *statistics, TmKind which, TmJson *json)
{
  const char *key = (const char *[]){"all", "minor", "major"}[which];
  const TmKindStatistics *kind = &statistics->kinds[which];
  if (which >= statistics->n_kinds) {
    tm_json_string(json, key, NULL);
    return;
  }
  tm_json_begin_object(json, key);
  tm_json_integer(json, "count", kind->count);
  tm_json_share(json, "run_share", kind->run_share);
  tm_json_times(json, "collection_ms", &kind->costs);
  tm_histogram_write_json(&kind->cost_histogram, "collection_histogram", json);
  tm_json_number(json, "stall_count", statistics->has_stalls ? (double)kind->stalls.count : NAN);
  tm_json_times(json, "stall_ms", &kind->stalls);
  if (statistics->has_stalls)
    tm_histogram_write_json(&kind->stall_histogram, "stall_histogram", json);
  else
    tm_json_string(json, "stall_histogram", NULL);
  write_windows(kind, json);
  tm_json_times(json, "interval_ms", &kind->intervals);
  tm_json_end_object(json);
}

static void write_causes(const TmStatistics *statistics, TmJson *json)
{
  const TmGcTable *gcs = &statistics->session->gcs;
  tm_json_begin_array(json, "causes");
  for (guint i = 0; i < statistics->causes->len; i++) {
    const TmCause *cause = &g_array_index(statistics->causes, TmCause, i);
    tm_json_begin_object(json, NULL);
    tm_json_string(json, "kind",
                   cause->major == TM_UNKNOWN ? NULL
                   : cause->major == TM_YES   ? "major"
                                              : "minor");
    tm_json_string(json, "gc_by", tm_gc_table_cause(gcs, cause->gc_by));
    tm_json_string(json, "major_by", tm_gc_table_cause(gcs, cause->major_by));
    tm_json_integer(json, "count", cause->count);
    tm_json_milliseconds(json, "total_ms", cause->cost);
    tm_json_end_object(json);
  }
  tm_json_end_array(json);
}

static void write_trend(const TmTrend *trend, const char *key, TmJson *json)
{
  if (trend->count == 0) {
    tm_json_string(json, key, NULL);
    return;
  }
  tm_json_begin_object(json, key);
  tm_json_number(json, "first", trend->first);
  tm_json_number(json, "last", trend->last);
  tm_json_number(json, "max", trend->max);
  tm_json_end_object(json);
}

static void write_process(const TmSession *session, const TmProcessStatistics *process,
                          TmJson *json)
{
  gint64 pid = tm_session_process(session, process->process)->pid;
  tm_json_begin_object(json, NULL);
  tm_json_number(json, "pid", pid ? (double)pid : NAN);
  tm_json_host(json, session, process->process);
  tm_json_integer(json, "count", process->rows->len);
  tm_json_milliseconds(json, "total_ms", process->cost);
  tm_json_milliseconds(json, "run_time_ms", process->run_time);
  tm_json_share(json, "run_share", tm_process_run_share(process));
  write_trend(&process->live_slots, "live_slots_after_majors", json);
  write_trend(&process->live_bytes, "live_bytes_after_majors", json);
  write_trend(&process->rss, "rss_bytes", json);
  tm_json_end_object(json);
}

void tm_statistics_write_json(const TmStatistics *statistics, const char *key, TmJson *json)
{
  static const char *const clocks[] = {"wall", "cpu", "order"};
  if (!statistics->session->has_gc_data) {
    tm_json_string(json, key, NULL);
    return;
  }
  tm_json_begin_object(json, key);
  tm_json_string(json, "clock", clocks[statistics->session->clock]);
  tm_json_string(json, "collection_time", tm_gc_field_info(statistics->cost)->id);
  tm_json_milliseconds(json, "run_time_ms", statistics->run_time);
  tm_json_integer(json, "left_out_count", statistics->left_out);
  for (guint kind = 0; kind < TM_N_KINDS; kind++)
    write_kind(statistics, kind, json);
  write_causes(statistics, json);
  tm_json_number(json, "allocations_per_s", round(statistics->allocation_rate));
  tm_json_number(json, "promotions_per_s", round(statistics->promotion_rate));
  tm_json_share(json, "promoted_share", statistics->promoted_share);
  tm_json_begin_array(json, "processes");
  for (guint i = 0; i < statistics->processes->len; i++)
    write_process(statistics->session,
                  &g_array_index(statistics->processes, TmProcessStatistics, i), json);
  tm_json_end_array(json);
  tm_json_end_object(json);
}
