/* The stacks of all the runs of a comparison, as one tree. */
#pragma once

#include "analysis/comparison/comparison.h"

typedef struct {
  /* Made up: it has the merged methods, and for each TmSide a thread with its runs' mean. */
  TmSession *session;
  TmStackTable table;   /* node 0 is the root; the locations are the session's */
  GHashTable *own_code; /* the set of locations that are in the program's own files */
  guint n_runs;
  float *totals; /* for each node, its total in each run, in the order of tm_comparison_run() */
} TmMergedStacks;

/* Every run must have stacks. Fails only when cancelled; clear `merged` in either case. */
gboolean tm_merged_stacks_init(TmMergedStacks *merged, const TmComparison *comparison,
                               TmProgress *progress, GError **error);
void tm_merged_stacks_clear(TmMergedStacks *merged);

static inline float *tm_merged_totals(const TmMergedStacks *merged, guint32 node)
{
  return merged->totals + (gsize)node * merged->n_runs;
}
