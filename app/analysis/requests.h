/* Treats each call of a collector's method as a request, and measures how far GC delayed it. */
#pragma once

#include "analysis/stops.h"

typedef struct {
  double start, duration;
  double stalled; /* by any GC of its process; NAN without GC data */
  guint32 thread;
} TmRequest;

typedef struct {
  guint collector;  /* in TmSession.settings; TM_NONE for named requests */
  const char *name; /* the collector's; borrowed */
  double calls;     /* that start in the scope; NAN where some were dropped and cannot be placed */
  gboolean dropped; /* the scope reaches calls that were not kept, so there are no latencies */

  /* Of finished calls. One inside another of the same collector is part of the outer one. */
  TmDistribution latency;
  TmDistribution without_gc; /* the same calls, less the time that each was stalled */
  double gc_share;           /* of all their time */

  GArray *slowest; /* TmRequest, slowest first: 1% of the calls, and at least ten */
  double slowest_gc_share;
} TmRequests;

/* TmRequests, one for each of the session's collectors, in order. */
GArray *tm_requests_measure(const TmSession *session, const TmScope *scope);

/* The same figures for some rows (guint32) of TM_SLICE_REQUEST, to add to that array. `stops` is
 * NULL without GC data. */
TmRequests tm_requests_measure_named(const TmSession *session, const TmStops *stops,
                                     const char *label, const GArray *rows);

/* The latencies (double) behind TmRequests.latency. */
GArray *tm_requests_latencies(const TmSession *session, const TmScope *scope, guint collector);

gboolean tm_reaches_dropped_calls(const TmCollectorResult *result, const TmScope *scope);

/* Says why `requests->dropped` leaves no latencies. */
char *tm_requests_explain_drop(const TmSession *session, const TmRequests *requests);
