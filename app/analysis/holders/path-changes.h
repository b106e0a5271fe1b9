/* The paths of a heap beside the same paths of an earlier one, if there is one. */
#pragma once

#include "analysis/holders/holders-private.h"
#include "analysis/holders/ranking.h"

typedef struct {
  TmHolders *holders, *earlier;
  TmPath *before;    /* by path: the figures of the same one in `earlier` */
  guint32 *later_of; /* by path of `earlier`: the longest start of it that `holders` has */
} TmPathChanges;

/* It keeps both. `earlier` may be NULL. */
void tm_path_changes_init(TmPathChanges *changes, TmHolders *holders, TmHolders *earlier);
void tm_path_changes_clear(TmPathChanges *changes);

/* An empty path, where there was none. */
const TmPath *tm_path_before(const TmPathChanges *changes, guint32 path);

/* By what paths are ranked: growth in bytes, which without an earlier heap is all of them. */
double tm_path_weight(const TmPathChanges *changes, guint32 path);

/* NAN without an earlier heap. */
TmHeapAmount tm_heap_growth(const TmPathChanges *changes, TmHeapAmount now, TmHeapAmount before);

static inline TmHeapAmount tm_path_amount(const TmPath *path)
{
  return (TmHeapAmount){path->objects, path->bytes};
}

static inline void tm_heap_amount_add(TmHeapAmount *sum, TmHeapAmount amount)
{
  sum->objects += amount.objects;
  sum->bytes += amount.bytes;
}
