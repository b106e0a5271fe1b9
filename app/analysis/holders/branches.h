/* The tree of a heap's paths, opened one level at a time. */
#pragma once

#include "analysis/holders/ranking.h"

enum {
  TM_TOP_BRANCH = 0
};

/* The objects at one path. Its figures include those of the branches beneath it. */
typedef struct {
  guint32 id;
  char *step;             /* the end of its path: "Audit", "RECENT", "[…]", "@payload" */
  char *path;             /* the whole, shortened if long */
  const char *class_name; /* of the object there that holds most; belongs to the ranking */
  double count;           /* objects at the path itself */
  TmHeapAmount amount, growth;
  double retained; /* the sum of the retained sizes of the objects at the path */
  gboolean has_branches;
} TmHeapBranch;

/* TmHeapBranch, in the ranking's order: the first `limit` beneath the branch `id`. If there are
 * more, a last one sums them up, with TM_NONE as its id and an empty path and class. Quick enough
 * for the main thread. Unreferencing the array frees its texts. */
GArray *tm_heap_branches(const TmHeapRanking *ranking, guint32 id, guint limit);

/* The branch above; TM_NONE for TM_TOP_BRANCH. */
guint32 tm_heap_branch_parent(const TmHeapRanking *ranking, guint32 id);
