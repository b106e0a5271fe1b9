/* What sampled objects tell of each holder: where it and its entries were made, and whether it is
 * only a request in progress. */
#pragma once

#include "analysis/holders/ranking.h"

typedef struct {
  char *file; /* NULL where unknown */
  guint32 line;
} TmOriginLine;

typedef struct {
  TmOriginLine itself, entries;
  gboolean is_passing; /* what it gained belongs to requests in progress */
} TmHolderOrigin;

/* TmHolderOrigin, one for each of the ranking's holders. `times` are of its two heap snapshots. */
GArray *tm_holder_origins_new(const TmSession *session, guint32 process,
                              const TmHeapRanking *ranking, TmInterval times);
