/* Queries that one request makes over and over: the N+1 pattern. */
#pragma once

#include "analysis/latency/groups.h"

/* One query text in one group. Warm-up requests do not count. */
typedef struct {
  const TmRequestGroup *group;
  guint32 query;                  /* in TmSession.strings */
  guint32 location;               /* the program's own line that makes most of them, or TM_NONE */
  guint n_requests;               /* that repeat it */
  double count, seconds, latency; /* for one of those, on average */
  TmInterval worst;               /* the request that spent longest on it */
} TmQueryRepeat;

/* TmQueryRepeat, for those worth mending, by their time in all. Fails only when cancelled. */
GArray *tm_find_query_repeats(const TmRequestGroups *groups, TmProgress *progress, GError **error);
