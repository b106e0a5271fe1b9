/* The moments at which it is known which sampled objects were alive: a process's start, each major
 * GC and each heap snapshot. At any other, garbage that waits for a GC would count as alive. */
#pragma once

#include "core/session.h"

typedef struct {
  double time;
  double settled; /* what was garbage at `time` had been freed before this */
  double since;   /* and from this on: earlier than `time` if it took a major's place */
} TmCensus;

/* For each process, a GArray of TmCensus by time. The first is its start. */
GPtrArray *tm_censuses_new(const TmSession *session);

static inline const TmCensus *tm_census_at(const GArray *censuses, guint index)
{
  return &g_array_index(censuses, TmCensus, index);
}

static inline gboolean tm_census_counts(const TmCensus *census, const TmObjectSample *object)
{
  return object->born <= census->time && object->freed >= census->settled;
}

/* What one process's sampled objects stand for, at one census. */
typedef struct {
  double time;
  double objects, bytes;
  double bytes_error; /* the half-width of a 95% interval */
} TmAlivePoint;

/* For each process, a GArray of TmAlivePoint: one for each census. */
GPtrArray *tm_alive_series_new(const TmSession *session);
