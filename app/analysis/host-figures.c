#include "analysis/host-figures.h"

#include "analysis/common.h"
#include "analysis/requests.h"
#include "analysis/statistics.h"
#include "core/hosts.h"

#include <glib/gi18n.h>

static TmHostFigures *figures_of(GArray *figures, const TmSession *session, guint32 process)
{
  return &g_array_index(figures, TmHostFigures, tm_session_process(session, process)->host);
}

static GPtrArray *new_lists(guint count, guint element_size)
{
  GPtrArray *lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
  while (lists->len < count)
    g_ptr_array_add(lists, g_array_new(FALSE, FALSE, element_size));
  return lists;
}

static void measure_gcs(GArray *figures, const TmSession *session, const TmScope *scope)
{
  g_autoptr(TmStatistics) statistics = tm_statistics_new(session, scope);
  g_autoptr(GPtrArray) rows = new_lists(figures->len, sizeof(guint32));
  g_autofree double *costs = g_new0(double, figures->len);
  for (guint i = 0; i < statistics->processes->len; i++) {
    const TmProcessStatistics *own = &g_array_index(statistics->processes, TmProcessStatistics, i);
    const TmProcess *process = tm_session_process(session, own->process);
    TmHostFigures *host = figures_of(figures, session, own->process);
    host->peak_rss = fmax(host->peak_rss, process->peak_rss);
    host->run_time += fmax(own->run_time, 0);
    costs[process->host] += own->run_cost;
    g_array_append_vals(rows->pdata[process->host], own->rows->data, own->rows->len);
  }
  for (guint i = 0; i < figures->len; i++) {
    TmHostFigures *host = &g_array_index(figures, TmHostFigures, i);
    const GArray *own = rows->pdata[i];
    host->n_gcs = session->has_gc_data ? own->len : NAN;
    host->gc_share = session->has_gc_data ? tm_ratio(costs[i], host->run_time) : NAN;
    host->pauses = tm_gc_distribution(&session->gcs, own, TM_GC_PAUSE);
  }
}

static gboolean has_only_calls(const GArray *requests)
{
  for (guint row = 0; row < requests->len; row++)
    if (tm_request_slice_at(requests, row)->kind != TM_REQUEST_COLLECTOR)
      return FALSE;
  return TRUE;
}

static gboolean lacks_calls(const TmSession *session, const TmScope *scope)
{
  for (guint i = 0; i < session->collector_results->len; i++)
    if (tm_reaches_dropped_calls(&g_array_index(session->collector_results, TmCollectorResult, i),
                                 scope))
      return TRUE;
  return FALSE;
}

static void measure_requests(GArray *figures, const TmSession *session, const TmScope *scope)
{
  const GArray *requests = session->slices[TM_SLICE_REQUEST];
  gboolean only_calls = has_only_calls(requests);
  gboolean is_known = !only_calls || !lacks_calls(session, scope);
  g_autoptr(GPtrArray) latencies = new_lists(figures->len, sizeof(double));
  for (guint row = 0, end = tm_count_until(requests, scope->to); is_known && row < end; row++) {
    const TmRequestSlice *request = tm_request_slice_at(requests, row);
    guint32 process = tm_session_thread(session, request->slice.thread)->process;
    double latency = request->slice.end - request->slice.start;
    if (request->slice.start >= scope->from && !request->slice.unfinished &&
        !request->slice.nested && (!request->uncollected || scope->all_collections) &&
        (request->kind == TM_REQUEST_COLLECTOR) == only_calls)
      g_array_append_val(latencies->pdata[tm_session_process(session, process)->host], latency);
  }
  for (guint i = 0; i < figures->len; i++) {
    TmHostFigures *host = &g_array_index(figures, TmHostFigures, i);
    GArray *own = latencies->pdata[i];
    host->n_requests = own->len > 0 || (is_known && session->settings->requests) ? own->len : NAN;
    host->latencies = tm_distribution_of((double *)own->data, own->len);
  }
}

GArray *tm_host_figures_new(const TmSession *session, const TmScope *scope)
{
  GArray *figures = g_array_new(FALSE, FALSE, sizeof(TmHostFigures));
  if (!tm_session_is_merged(session))
    return figures;
  while (figures->len < session->hosts->len)
    g_array_append_vals(figures, &(TmHostFigures){.peak_rss = NAN}, 1);
  measure_gcs(figures, session, scope);
  measure_requests(figures, session, scope);
  return figures;
}

void tm_host_figures_describe(const GArray *figures, const TmSession *session, TmSheet *sheet)
{
  if (figures->len == 0)
    return;
  gboolean with_requests = session->slices[TM_SLICE_REQUEST]->len > 0;
  const char *titles[] = {_("Host"),      _("Start"),    _("Duration"), _("GCs"),        _("In GC"),
                          _("p99 Pause"), _("Peak RSS"), _("Requests"), _("p99 Latency")};
  TmBlock *table = tm_sheet_add_table(sheet, with_requests ? "lrrrrrrrr" : "lrrrrrr", titles);
  for (guint i = 0; i < figures->len; i++) {
    const TmHost *host = tm_session_host(session, i);
    const TmHostFigures *own = &g_array_index(figures, TmHostFigures, i);
    tm_table_add_text(table, host->name);
    tm_table_add_value(table, host->times.start, TM_UNIT_INSTANT);
    tm_table_add_value(table, host->times.end - host->times.start, TM_UNIT_DURATION);
    tm_table_add_value(table, own->n_gcs, TM_UNIT_COUNT);
    tm_table_add_value(table, own->gc_share, TM_UNIT_SHARE);
    tm_table_add_value(table, own->pauses.p99, TM_UNIT_DURATION);
    tm_table_add_value(table, own->peak_rss, TM_UNIT_BYTES);
    if (with_requests) {
      tm_table_add_value(table, own->n_requests, TM_UNIT_COUNT);
      tm_table_add_value(table, own->latencies.p99, TM_UNIT_DURATION);
    }
  }
  g_autofree char *origin = tm_format_moment(session->started_at, 0);
  tm_sheet_add(sheet, TM_BLOCK_TEXT,
               _("Times count from %s. Each host’s clock is trusted as it is."), origin);
}

void tm_host_figures_write_json(const GArray *figures, const TmSession *session, TmJson *json)
{
  if (figures->len == 0)
    return;
  tm_json_integer(json, "started_at_unix_us", session->started_at);
  tm_json_begin_array(json, "hosts");
  for (guint i = 0; i < figures->len; i++) {
    const TmHost *host = tm_session_host(session, i);
    const TmHostFigures *own = &g_array_index(figures, TmHostFigures, i);
    g_autofree char *file = g_filename_display_name(host->path);
    tm_json_begin_object(json, NULL);
    tm_json_string(json, "name", host->name);
    tm_json_string(json, "file", file);
    tm_json_boolean(json, "complete", host->complete);
    tm_json_number(json, "exit_status", host->exit_status >= 0 ? host->exit_status : NAN);
    tm_json_instant(json, "start_s", host->times.start);
    tm_json_instant(json, "end_s", host->times.end);
    tm_json_milliseconds(json, "run_time_ms", own->run_time);
    tm_json_number(json, "gc_count", own->n_gcs);
    tm_json_share(json, "run_share", own->gc_share);
    tm_json_times(json, "pause_ms", &own->pauses);
    tm_json_number(json, "request_count", own->n_requests);
    tm_json_times(json, "latency_ms", &own->latencies);
    tm_json_number(json, "peak_rss_bytes", own->peak_rss);
    tm_json_end_object(json);
  }
  tm_json_end_array(json);
}
