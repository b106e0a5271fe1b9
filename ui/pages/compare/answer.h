/* Works out all that the Compare page shows, on a worker. */
#pragma once

#include "analysis/comparison/choices.h"
#include "analysis/comparison/stack-diff.h"
#include "ui/widgets/query.h"

/* A TmQuestion's details. */
typedef struct {
  GPtrArray *sides[TM_N_SIDES]; /* TmListedRun */
  char *label;                  /* may be NULL */
  TmStateChoice state;
} TmCompareDetails;

/* Worded on the worker too, since ranking many methods takes time. */
typedef struct {
  TmComparisonChoices choices;
  TmComparison *comparison;
  TmStackDiff *diff; /* NULL if the runs have no stacks to compare */
  TmSheet *metrics, *details;
  gboolean has_uncollected;
} TmCompareAnswer;

gpointer tm_compare_answer_new(const TmQuestion *question, TmProgress *progress, GError **error);
void tm_compare_answer_free(gpointer answer);
void tm_compare_details_free(gpointer details);
