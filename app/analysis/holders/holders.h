/* Who holds each object of one heap graph. Every object is held by one path: the plainest that
 * leads to it from a constant, a global or a thread. Like paths, such as those to the elements of
 * one Array, are one. */
#pragma once

#include "core/heap-graph.h"
#include "core/progress.h"
#include "core/session.h"

/* It never changes, so any thread may read it. It keeps the graph, but not the session. */
typedef struct TmHolders TmHolders;

/* The graph's sampled objects are looked up in that process of `session`, which may be NULL.
 * Takes about as long as a few walks of the graph, and fails only when cancelled. */
TmHolders *tm_holders_new(TmHeapGraph *graph, const TmSession *session, guint32 process,
                          TmProgress *progress, GError **error);

TmHolders *tm_holders_ref(TmHolders *holders);
void tm_holders_unref(TmHolders *holders);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmHolders, tm_holders_unref)
