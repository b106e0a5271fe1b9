/* The labels and states to which a comparison of some sessions can be narrowed. */
#pragma once

#include "analysis/comparison/run.h"
#include "analysis/profile/state-choice.h"

typedef struct {
  GPtrArray *labels;                   /* of any session, sorted */
  gboolean offers[TM_N_STATE_CHOICES]; /* whether every session has that state */
  TmRunChoice chosen;                  /* its label is one of `labels` */
} TmComparisonChoices;

/* `sessions` holds TmSession. What they lack of `wanted` gives way: a label to all requests, and a
 * state to running time, or else to all time. */
void tm_comparison_choices_init(TmComparisonChoices *choices, const GPtrArray *sessions,
                                const TmRunChoice *wanted);
void tm_comparison_choices_clear(TmComparisonChoices *choices);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TmComparisonChoices, tm_comparison_choices_clear)
