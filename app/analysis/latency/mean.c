#include "analysis/latency/mean.h"

#include "analysis/common.h"

#include <glib/gi18n.h>

/* Parts of the time. Less is spread over the other states, and not allowed to spoil the rest. */
#define MAX_UNKNOWN 0.1
#define MAX_UNSPLIT 0.01
#define MIN_WORDED_SHARE 0.02

const TmThreadState TM_STATE_ORDER[TM_N_THREAD_STATES] = {
    TM_THREAD_RUNNING, TM_THREAD_GC,          TM_THREAD_GVL,     TM_THREAD_BLOCKED,
    TM_THREAD_WAITING, TM_THREAD_DESCHEDULED, TM_THREAD_UNKNOWN,
};

gboolean tm_process_splits_waiting(const TmProcess *process)
{
  return !process->ruby || !g_str_has_prefix(process->ruby, "3.1.");
}

TmStateDetail tm_requests_detail(const TmSession *session, const GArray *rows)
{
  double all = 0, known = 0, unsplit = 0;
  gboolean splits = TRUE;
  guint32 process = TM_NONE;
  for (guint i = 0; i < rows->len; i++) {
    const TmRequestSlice *request = tm_request_at(session, tm_row_at(rows, i));
    all += tm_request_latency(request);
    unsplit += request->times.seconds[TM_THREAD_WAITING];
    for (TmThreadState state = TM_THREAD_RUNNING; state < TM_N_THREAD_STATES; state++)
      known += request->times.seconds[state];
    if (splits && process != tm_request_process(session, request)) {
      process = tm_request_process(session, request);
      splits = tm_process_splits_waiting(tm_session_process(session, process));
    }
  }
  if (!(known > all * (1 - MAX_UNKNOWN)))
    return TM_DETAIL_GC;
  return splits && unsplit <= all * MAX_UNSPLIT ? TM_DETAIL_ALL : TM_DETAIL_WAITING;
}

static void fold(double *seconds, TmThreadState from, TmThreadState into)
{
  seconds[into] += seconds[from];
  seconds[from] = NAN;
}

/* Turns the sums of each state into means that add up to the latency. */
static void divide_time(TmRequestMean *mean, const TmSession *session, TmStateDetail detail)
{
  double *seconds = mean->seconds;
  double known = 0;
  seconds[TM_THREAD_UNKNOWN] = NAN;
  for (TmThreadState state = TM_THREAD_RUNNING; state < TM_N_THREAD_STATES; state++)
    known += seconds[state];
  for (TmThreadState state = TM_THREAD_RUNNING; state < TM_N_THREAD_STATES; state++)
    seconds[state] = tm_ratio(seconds[state], known) * mean->latency;
  if (detail == TM_DETAIL_ALL) {
    fold(seconds, TM_THREAD_WAITING, TM_THREAD_BLOCKED);
  } else {
    fold(seconds, TM_THREAD_GVL, TM_THREAD_WAITING);
    fold(seconds, TM_THREAD_BLOCKED, TM_THREAD_WAITING);
  }
  if (!session->has_gc_data && seconds[TM_THREAD_GC] == 0)
    seconds[TM_THREAD_GC] = NAN;
}

static void divide_by_stalls(TmRequestMean *mean, const TmSession *session, const TmStops *stops,
                             const guint32 *rows)
{
  double stalled = stops ? 0 : NAN;
  for (guint i = 0; stops && i < mean->count; i++) {
    const TmRequestSlice *request = tm_request_at(session, rows[i]);
    stalled += tm_stops_overlap(stops, tm_request_process(session, request), request->slice.start,
                                request->slice.end);
  }
  for (TmThreadState state = 0; state < TM_N_THREAD_STATES; state++)
    mean->seconds[state] = NAN;
  mean->seconds[TM_THREAD_GC] = tm_ratio(stalled, mean->count);
  mean->seconds[TM_THREAD_UNKNOWN] = mean->latency - fmax(mean->seconds[TM_THREAD_GC], 0);
}

TmRequestMean tm_request_mean(const TmSession *session, const TmStops *stops, TmStateDetail detail,
                              const guint32 *rows, guint count)
{
  TmRequestMean mean = {.count = count};
  guint n_counted = 0, n_watched = 0;
  for (guint i = 0; i < count; i++) {
    const TmRequestSlice *request = tm_request_at(session, rows[i]);
    mean.latency += tm_request_latency(request);
    for (TmThreadState state = 0; state < TM_N_THREAD_STATES; state++)
      mean.seconds[state] += request->times.seconds[state];
    if (!isnan(request->allocations)) {
      n_counted++;
      mean.allocations += request->allocations;
    }
    if (!isnan(request->query_time)) {
      n_watched++;
      mean.queries += request->n_queries;
      mean.query_time += request->query_time;
    }
  }
  mean.latency = tm_ratio(mean.latency, count);
  mean.allocations = tm_ratio(mean.allocations, n_counted);
  mean.queries = tm_ratio(mean.queries, n_watched);
  mean.query_time = tm_ratio(mean.query_time, n_watched);
  if (detail == TM_DETAIL_GC)
    divide_by_stalls(&mean, session, stops, rows);
  else
    divide_time(&mean, session, detail);
  return mean;
}

double tm_request_share(const TmRequestMean *mean, TmThreadState state)
{
  double seconds = mean->seconds[state];
  if (state == TM_THREAD_WAITING && isnan(seconds))
    seconds = mean->seconds[TM_THREAD_GVL] + mean->seconds[TM_THREAD_BLOCKED];
  return tm_ratio(seconds, mean->latency);
}

void tm_json_shares(TmJson *json, const char *key, const TmRequestMean *mean)
{
  static const TmThreadState KEYS[] = {TM_THREAD_RUNNING,     TM_THREAD_GC,  TM_THREAD_WAITING,
                                       TM_THREAD_DESCHEDULED, TM_THREAD_GVL, TM_THREAD_BLOCKED};
  tm_json_begin_object(json, key);
  for (gsize i = 0; i < G_N_ELEMENTS(KEYS); i++)
    tm_json_number(json, TM_THREAD_STATE_IDS[KEYS[i]],
                   round(tm_request_share(mean, KEYS[i]) * 1e9) / 1e9);
  tm_json_end_object(json);
}

static char *word_share(TmThreadState state, double share)
{
  g_autofree char *figure = tm_format_value(share, TM_UNIT_SHARE);
  return g_strdup_printf(state == TM_THREAD_RUNNING       ? _("%s running")
                         : state == TM_THREAD_GC          ? _("%s stalled by GC")
                         : state == TM_THREAD_DESCHEDULED ? _("%s descheduled")
                         : state == TM_THREAD_GVL         ? _("%s waiting for the GVL")
                         : state == TM_THREAD_BLOCKED     ? _("%s blocked")
                         : state == TM_THREAD_WAITING     ? _("%s waiting")
                                                          : _("%s unknown"),
                         figure);
}

char *tm_word_shares(const double seconds[TM_N_THREAD_STATES])
{
  double left[TM_N_THREAD_STATES];
  double total = 0;
  for (TmThreadState state = 0; state < TM_N_THREAD_STATES; state++)
    total += left[state] = fmax(seconds[state], 0);
  GString *list = g_string_new(NULL);
  for (;;) {
    TmThreadState most = 0;
    for (TmThreadState state = 1; state < TM_N_THREAD_STATES; state++)
      most = left[state] > left[most] ? state : most;
    if (!(tm_ratio(left[most], total) >= MIN_WORDED_SHARE))
      return g_string_free(list, FALSE);
    g_autofree char *phrase = word_share(most, left[most] / total);
    g_string_append_printf(list, "%s%s", list->len ? C_("between items", ", ") : "", phrase);
    left[most] = 0;
  }
}

char *tm_format_mean_count(double count)
{
  return count < 10 && count != round(count) ? tm_format_number(count, 1)
                                             : tm_format_value(round(count), TM_UNIT_COUNT);
}
