#include "analysis/memory/heap-pair.h"

#include "core/heap-snapshot.h"

/* Moves `progress` on to `done`. */
static TmHolders *analyse(const TmSession *session, guint32 row, TmProgress *progress, double done,
                          GError **error)
{
  const TmHeapSnapshot *snapshot = tm_session_heap_snapshot(session, row);
  TmProgress unshown = {progress ? progress->cancellable : NULL};
  g_autoptr(TmHeapGraph) graph = tm_heap_snapshot_load(snapshot, &unshown, error);
  if (!graph || !tm_progress_update(progress, done - 0.2, error))
    return NULL;
  g_autoptr(TmHolders) holders = tm_holders_new(graph, session, snapshot->process, &unshown, error);
  return holders && tm_progress_update(progress, done, error) ? g_steal_pointer(&holders) : NULL;
}

static TmHeapPair name_pair(const TmSession *session, guint32 older, guint32 newer)
{
  const TmHeapSnapshot *last = tm_session_heap_snapshot(session, newer);
  return (TmHeapPair){
      NULL,          NULL,
      last->process, older == TM_NONE ? NAN : tm_session_heap_snapshot(session, older)->time,
      last->time,    last->bytes};
}

gboolean tm_heap_pair_is_of(const TmHeapPair *pair, const TmSession *session, guint32 older,
                            guint32 newer)
{
  TmHeapPair other = name_pair(session, older, newer);
  return pair && pair->process == other.process && pair->newer_time == other.newer_time &&
         pair->newer_bytes == other.newer_bytes &&
         (pair->older_time == other.older_time || (isnan(pair->older_time) && older == TM_NONE));
}

TmHeapPair *tm_heap_pair_get(const TmSession *session, guint32 older, guint32 newer,
                             TmHeapPair *known, TmProgress *progress, GError **error)
{
  if (tm_heap_pair_is_of(known, session, older, newer))
    return tm_heap_pair_ref(known);

  TmHeapPair pair = name_pair(session, older, newer);
  g_autoptr(TmHolders) earlier = NULL;
  if (older != TM_NONE && !(earlier = analyse(session, older, progress, 0.55, error)))
    return NULL;
  g_autoptr(TmHolders) holders = analyse(session, newer, progress, 0.9, error);
  TmProgress unshown = {progress ? progress->cancellable : NULL};
  pair.ranking = holders ? tm_heap_ranking_new(holders, earlier, &unshown, error) : NULL;
  if (!pair.ranking)
    return NULL;
  pair.origins = tm_holder_origins_new(session, pair.process, pair.ranking,
                                       (TmInterval){pair.older_time, pair.newer_time});
  return g_atomic_rc_box_dup(sizeof pair, &pair);
}

TmHeapPair *tm_heap_pair_ref(TmHeapPair *pair)
{
  return g_atomic_rc_box_acquire(pair);
}

static void clear(gpointer pair)
{
  tm_heap_ranking_free(((TmHeapPair *)pair)->ranking);
  g_array_unref(((TmHeapPair *)pair)->origins);
}

void tm_heap_pair_unref(TmHeapPair *pair)
{
  g_atomic_rc_box_release_full(pair, clear);
}
