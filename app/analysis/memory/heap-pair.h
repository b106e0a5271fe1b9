/* One heap snapshot, or two compared, with their holders ranked. It never changes, so any thread
 * may read it, and it does not keep the session. */
#pragma once

#include "analysis/memory/origins.h"

typedef struct {
  TmHeapRanking *ranking;
  GArray *origins; /* TmHolderOrigin, for each of its holders */

  /* What it was made from. */
  guint32 process;
  double older_time, newer_time; /* the first is NAN without an older one */
  double newer_bytes;
} TmHeapPair;

/* For rows of TmSession.heap_snapshots; `older` may be TM_NONE. Gives a reference to `known`, which
 * may be NULL, if that is of the same two. Fails when cancelled, or if one is damaged. */
TmHeapPair *tm_heap_pair_get(const TmSession *session, guint32 older, guint32 newer,
                             TmHeapPair *known, TmProgress *progress, GError **error);

/* Whether `pair`, which may be NULL, is of those two. */
gboolean tm_heap_pair_is_of(const TmHeapPair *pair, const TmSession *session, guint32 older,
                            guint32 newer);

/* `holder` is one of its ranking's. */
static inline const TmHolderOrigin *tm_heap_pair_origin(const TmHeapPair *pair,
                                                        const TmHolder *holder)
{
  return &g_array_index(pair->origins, TmHolderOrigin,
                        holder - tm_heap_ranking_holder(pair->ranking, 0));
}

TmHeapPair *tm_heap_pair_ref(TmHeapPair *pair);
void tm_heap_pair_unref(TmHeapPair *pair);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmHeapPair, tm_heap_pair_unref)
