/* How the time of each stack differs between the two sides: a differential flame graph's data. */
#pragma once

#include "analysis/comparison/merged-stacks.h"

typedef struct TmStackDiff TmStackDiff;

/* The tree as one side has it. */
typedef struct {
  const TmStackDiff *diff;
  TmSide side;
  TmProfile *profile;
  guint32 *merged_nodes; /* for each node of the profile's tree */
  guint32 largest; /* the node there that exceeds the other side's most; TM_NONE if none does */
} TmDiffSide;

struct TmStackDiff {
  const TmComparison *comparison; /* borrowed */
  TmMergedStacks merged;
  TmDiffSide sides[TM_N_SIDES];
  double drift;  /* the factor by which nearly all methods changed; 1 if they did not */
  char *summary; /* sentences on what the graph covers, and on its largest changes */
};

/* Fails with TM_ERROR_UNAVAILABLE, and the reason, if the runs have no stacks to compare. They must
 * have been measured with `keep_stacks`. */
gboolean tm_comparison_check_stacks(const TmComparison *comparison, GError **error);

/* Fails as that does, or when cancelled. */
TmStackDiff *tm_stack_diff_new(const TmComparison *comparison, TmProgress *progress,
                               GError **error);
void tm_stack_diff_free(TmStackDiff *diff);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmStackDiff, tm_stack_diff_free)

/* Of a merged node's total. An outcome above TM_OUTCOME_NOISE is a change to show. */
TmChange tm_stack_diff_change(const TmStackDiff *diff, guint32 node);

/* Adds a line each for that node's base, new and change. */
void tm_stack_diff_describe_node(const TmStackDiff *diff, guint32 node, GString *text);
