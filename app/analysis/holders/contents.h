/* What each holder holds, by class and by site, in a heap and in the earlier one. */
#pragma once

#include "analysis/holders/path-changes.h"

/* Amounts by holder and by some key. */
typedef struct {
  TmPairIndex index;
  GArray *amounts; /* TmHeapCell, numbered as the index */
} TmHeapCells;

typedef struct {
  TmHeapAmount now, before;
} TmHeapCell;

/* A holder here is its place in the ranking, or TM_NONE for all that are not listed. */
typedef struct {
  TmStringTable names; /* of classes and files */
  TmPairIndex lines;   /* of file and line */
  TmPairIndex sites;   /* of line and class */
  TmHeapCells by_class, by_site;
  TmHeapCells by_sharer; /* what it does not retain, by another holder's path that leads to it */
  double *retained;      /* by holder */
} TmHeapContents;

typedef struct {
  const guint32 *holder_of; /* by path, as from tm_gather_paths() */
  const guint32 *rank_of;   /* by path: its holder's place in the ranking, or TM_NONE */
  guint n_listed;
} TmHolderPlaces;

/* Fails only when cancelled, and must be cleared even then. */
gboolean tm_heap_contents_count(TmHeapContents *contents, const TmPathChanges *changes,
                                const TmHolderPlaces *places, TmPace pace);
void tm_heap_contents_clear(TmHeapContents *contents);

static inline const TmHeapCell *tm_heap_cell_at(const TmHeapCells *cells, guint32 index)
{
  return &g_array_index(cells->amounts, TmHeapCell, index);
}

static inline double tm_heap_cell_weight(const TmHeapCell *cell)
{
  return cell->now.bytes - cell->before.bytes;
}
