/* An object dominates another if every way from the root to that one leads through it. Its retained
 * size is its own and that of all that it dominates: what would be freed if it were gone. */
#pragma once

#include "analysis/holders/owners.h"

/* Each object's nearest dominator; the root's is the root. What `owners` hung from the root counts
 * as a root, but objects that no true root leads to keep none of the others alive. NULL when
 * cancelled. */
guint32 *tm_dominators_find(const TmHeapGraph *graph, const TmOwners *owners, TmPace pace);

guint64 *tm_retained_sizes(const TmHeapGraph *graph, const TmOwners *owners,
                           const guint32 *dominators);
