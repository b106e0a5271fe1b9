#include "launch/tune/server-run.h"

#include "analysis/requests.h"

static gboolean is_served(const TmSession *session, const TmScope *scope, const TmSlice *slice)
{
  const TmRequestSlice *request = (const TmRequestSlice *)slice;
  return request->kind != TM_REQUEST_COLLECTOR && !slice->unfinished &&
         !tm_request_parent(session, request->id) && slice->start >= scope->from &&
         slice->start <= scope->to;
}

static void measure_all_requests(TmRun *run, const TmSession *session, const TmScope *scope)
{
  const GArray *slices = session->slices[TM_SLICE_REQUEST];
  g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(guint32));
  for (guint32 row = 0; row < slices->len; row++)
    if (is_served(session, scope, tm_slice_at(slices, row)))
      g_array_append_val(rows, row);
  if (rows->len == 0)
    return;
  g_autoptr(TmStops) stops = tm_stops_new(session, NULL);
  TmRequests all = tm_requests_measure_named(session, stops, TM_ALL_REQUESTS, rows);
  TmRunLatency latency = {g_strdup(all.name), all.latency, all.without_gc.p99};
  g_array_append_val(run->latencies, latency);
  g_array_unref(all.slowest);
}

/* A large heap's sweep can last through a whole load, though its GC began before that. */
static double time_stalled(const TmSession *session, const TmScope *scope)
{
  double total = 0;
  for (guint32 row = 0; row < session->gcs.length; row++) {
    const TmGc *gc = &session->gcs.rows[row];
    for (guint32 i = 0; (gc->collected || scope->all_collections) && i < gc->n_stalls; i++) {
      const TmStall *stall = &g_array_index(session->stalls, TmStall, gc->first_stall + i);
      total += stall->start >= scope->from && stall->start <= scope->to ? stall->duration : 0;
    }
  }
  return total;
}

void tm_run_measure_as_server(TmRun *run, const TmSession *session, const TmScope *scope)
{
  double peak_rss = NAN;
  for (guint i = 0; i < session->processes->len; i++)
    peak_rss = fmax(peak_rss, tm_session_process(session, i)->peak_rss);
  run->values[TM_METRIC_PEAK_RSS] = peak_rss;
  run->values[TM_METRIC_GC_TIME] = time_stalled(session, scope);
  run->values[TM_METRIC_RUN_TIME] = run->length;
  if (run->latencies->len == 0)
    measure_all_requests(run, session, scope);
}
