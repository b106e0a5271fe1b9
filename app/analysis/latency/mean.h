/* What one request of a set takes on average, and where that time goes. */
#pragma once

#include "analysis/stops.h"
#include "core/json-writer.h"

/* How finely a set of requests' time can be divided. */
typedef enum {
  TM_DETAIL_GC,      /* no thread states: only GC, from the stalls, and the unknown rest */
  TM_DETAIL_WAITING, /* waiting does not split, as on Ruby 3.1 */
  TM_DETAIL_ALL,
} TmStateDetail;

/* The order in which states are listed and stacked. */
extern const TmThreadState TM_STATE_ORDER[TM_N_THREAD_STATES];

/* With a count of 0, every figure is NAN. */
typedef struct {
  guint count;
  double latency;
  /* By TmThreadState. The states that the detail lacks are NAN, and the rest add up to `latency`.
   */
  double seconds[TM_N_THREAD_STATES];
  double allocations, queries, query_time; /* NAN where unknown */
} TmRequestMean;

/* `rows` (guint32) are of the session's TM_SLICE_REQUEST. */
TmStateDetail tm_requests_detail(const TmSession *session, const GArray *rows);

/* `stops` are needed for TM_DETAIL_GC only; without them GC's part is unavailable there. */
TmRequestMean tm_request_mean(const TmSession *session, const TmStops *stops, TmStateDetail detail,
                              const guint32 *rows, guint count);

/* NAN where unavailable. TM_THREAD_WAITING gives all waiting, even where that splits. */
double tm_request_share(const TmRequestMean *mean, TmThreadState state);

/* {"running", "gc", "waiting", "descheduled", "gvl", "blocked"} */
void tm_json_shares(TmJson *json, const char *key, const TmRequestMean *mean);

/* "72% blocked, 20% running, 8% stalled by GC", without the states that hardly show. */
char *tm_word_shares(const double seconds[TM_N_THREAD_STATES]);

/* A mean of small counts, with a decimal where that matters. */
char *tm_format_mean_count(double count);

/* Whether the process's Ruby tells waiting for the GVL from being blocked. */
gboolean tm_process_splits_waiting(const TmProcess *process);

static inline const TmRequestSlice *tm_request_at(const TmSession *session, guint32 row)
{
  return tm_request_slice_at(session->slices[TM_SLICE_REQUEST], row);
}

static inline double tm_request_latency(const TmRequestSlice *request)
{
  return request->slice.end - request->slice.start;
}

static inline guint32 tm_request_process(const TmSession *session, const TmRequestSlice *request)
{
  return tm_session_thread(session, request->slice.thread)->process;
}
