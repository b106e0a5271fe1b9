/* RUBY_GC_* values that make a process's GCs rarer, and the memory that they will take. */
#pragma once

#include "core/analysis/lives.h"

typedef struct {
  GPtrArray *lines;   /* "NAME=value", only of variables that the process's Ruby honours */
  double rarer;       /* how many times */
  double least, most; /* bytes that its peak RSS will rise by; `most` is infinite if unknown */
} TmPlan;

void tm_plan_free(TmPlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmPlan, tm_plan_free)

void tm_plan_copy_lines(const TmPlan *plan, GPtrArray *lines);

static inline double tm_plan_cost(const TmPlan *plan)
{
  return (plan->least + plan->most) / 2;
}

/* Each is NULL where it has nothing to suggest, or the data lacks what it needs. */

/* A heap that starts at its full size in the run, with room for `rarer` times as many new objects
 * as came between two GCs. */
TmPlan *tm_plan_heap(const TmSession *session, const TmLife *life, double rarer);
TmPlan *tm_plan_malloc_limits(const TmSession *session, const TmLife *life);

/* What these two cost is known only by trying. */
TmPlan *tm_plan_free_ratios(const TmProcess *process);
TmPlan *tm_plan_old_object_limit(const TmProcess *process);
