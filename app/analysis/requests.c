#include "analysis/requests.h"

#include "analysis/common.h"

#include <glib/gi18n.h>

#define MIN_SLOWEST 10

static const TmCollectorResult *result_of(const TmSession *session, guint collector)
{
  return &g_array_index(session->collector_results, TmCollectorResult, collector);
}

gboolean tm_reaches_dropped_calls(const TmCollectorResult *result, const TmScope *scope)
{
  return result->dropped_calls > 0 && scope->to >= result->first_drop;
}

static gboolean starts_in_scope(const TmSession *session, const TmScope *scope, const TmSlice *call)
{
  return call->start >= scope->from && call->start <= scope->to &&
         (scope->process == TM_NONE ||
          scope->process == tm_session_thread(session, call->thread)->process);
}

/* Indexes (guint32) of the calls that are requests. `n_calls` counts the others too. */
static GArray *select_requests(const TmSession *session, const TmScope *scope, guint collector,
                               double *n_calls)
{
  GArray *selected = g_array_new(FALSE, FALSE, sizeof(guint32));
  *n_calls = 0;
  for (guint32 i = 0; i < session->slices[TM_SLICE_CALL]->len; i++) {
    const TmSlice *call = tm_slice_at(session->slices[TM_SLICE_CALL], i);
    if (call->collector != collector || !starts_in_scope(session, scope, call))
      continue;
    ++*n_calls;
    if (!call->nested && !call->unfinished)
      g_array_append_val(selected, i);
  }
  return selected;
}

static TmRequest measure_call(const TmSession *session, const TmStops *stops, TmSliceKind kind,
                              guint32 index)
{
  const TmSlice *call = tm_slice_at(session->slices[kind], index);
  guint32 process = tm_session_thread(session, call->thread)->process;
  return (TmRequest){call->start, call->end - call->start,
                     stops ? tm_stops_overlap(stops, process, call->start, call->end) : NAN,
                     call->thread};
}

static GArray *list_latencies(const TmSession *session, TmSliceKind kind, const GArray *selected)
{
  GArray *latencies = g_array_sized_new(FALSE, FALSE, sizeof(double), selected->len);
  for (guint i = 0; i < selected->len; i++) {
    double latency =
        measure_call(session, NULL, kind, g_array_index(selected, guint32, i)).duration;
    g_array_append_val(latencies, latency);
  }
  return latencies;
}

static gint compare_slowest_first(gconstpointer a, gconstpointer b)
{
  return tm_compare_falling(((const TmRequest *)a)->duration, ((const TmRequest *)b)->duration);
}

static void keep_slowest(TmRequests *requests, guint count)
{
  g_array_sort(requests->slowest, compare_slowest_first);
  g_array_set_size(requests->slowest, MIN(count, requests->slowest->len));
  double stalled = 0;
  double duration = 0;
  for (guint i = 0; i < requests->slowest->len; i++) {
    stalled += g_array_index(requests->slowest, TmRequest, i).stalled;
    duration += g_array_index(requests->slowest, TmRequest, i).duration;
  }
  requests->slowest_gc_share = tm_ratio(stalled, duration);
}

static void measure_latencies(TmRequests *requests, const TmSession *session, const TmStops *stops,
                              const GArray *selected)
{
  TmSliceKind kind = requests->collector == TM_NONE ? TM_SLICE_REQUEST : TM_SLICE_CALL;
  g_autoptr(GArray) latencies = list_latencies(session, kind, selected);
  double *values = (double *)latencies->data;
  requests->latency = tm_distribution_of(values, selected->len);

  /* No call below p99 can be among the slowest 1%, so only the rest need sorting. */
  guint n_slowest = MAX(MIN_SLOWEST, (selected->len + 99) / 100);
  double threshold = n_slowest > MIN_SLOWEST ? requests->latency.p99 : -INFINITY;
  double stalled = 0;
  for (guint i = 0; i < selected->len; i++) {
    TmRequest request = measure_call(session, stops, kind, g_array_index(selected, guint32, i));
    values[i] = request.duration - request.stalled;
    stalled += request.stalled;
    if (request.duration >= threshold)
      g_array_append_val(requests->slowest, request);
  }
  requests->without_gc = tm_distribution_of(values, selected->len);
  requests->gc_share = stalled / requests->latency.total;
  keep_slowest(requests, n_slowest);
}

static TmRequests measure_collector(const TmSession *session, const TmScope *scope,
                                    const TmStops *stops, guint collector)
{
  const TmCollectorResult *result = result_of(session, collector);
  TmRequests requests = {.collector = collector,
                         .name = tm_settings_collector(session->settings, collector)->name,
                         .dropped = tm_reaches_dropped_calls(result, scope),
                         .slowest = g_array_new(FALSE, FALSE, sizeof(TmRequest))};
  g_autoptr(GArray) selected = select_requests(session, scope, collector, &requests.calls);
  if (!tm_scope_has_range(scope) && scope->process == TM_NONE)
    requests.calls = (double)result->calls;
  else if (requests.dropped)
    requests.calls = NAN;
  if (requests.dropped)
    g_array_set_size(selected, 0);
  measure_latencies(&requests, session, stops, selected);
  return requests;
}

TmRequests tm_requests_measure_named(const TmSession *session, const TmStops *stops,
                                     const char *label, const GArray *rows)
{
  TmRequests requests = {.collector = TM_NONE,
                         .name = label,
                         .calls = rows->len,
                         .slowest = g_array_new(FALSE, FALSE, sizeof(TmRequest))};
  measure_latencies(&requests, session, stops, rows);
  return requests;
}

static void clear_requests(gpointer requests)
{
  g_array_unref(((TmRequests *)requests)->slowest);
}

GArray *tm_requests_measure(const TmSession *session, const TmScope *scope)
{
  GArray *all = g_array_new(FALSE, FALSE, sizeof(TmRequests));
  g_array_set_clear_func(all, clear_requests);
  g_autoptr(TmStops) stops = session->has_gc_data && session->slices[TM_SLICE_CALL]->len > 0
                                 ? tm_stops_new(session, NULL)
                                 : NULL;
  for (guint i = 0; i < session->collector_results->len; i++) {
    TmRequests requests = measure_collector(session, scope, stops, i);
    g_array_append_val(all, requests);
  }
  return all;
}

GArray *tm_requests_latencies(const TmSession *session, const TmScope *scope, guint collector)
{
  double n_calls;
  g_autoptr(GArray) selected = select_requests(session, scope, collector, &n_calls);
  if (tm_reaches_dropped_calls(result_of(session, collector), scope))
    g_array_set_size(selected, 0);
  return list_latencies(session, TM_SLICE_CALL, selected);
}

char *tm_requests_explain_drop(const TmSession *session, const TmRequests *requests)
{
  g_autofree char *time =
      tm_format_value(result_of(session, requests->collector)->first_drop, TM_UNIT_INSTANT);
  return g_strdup_printf(_("The latency of %s is unavailable: from %s on, its calls were too many "
                           "to keep them all. Choose a range that ends before then."),
                         requests->name, time);
}
