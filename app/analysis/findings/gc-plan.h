/* RUBY_GC_* values that make a process's GCs rarer, and the memory that they will take. */
#pragma once

#include "analysis/lives.h"

typedef struct {
  GPtrArray *lines;   /* "NAME=value", only of variables that the process's Ruby honours */
  double rarer;       /* how many times */
  double least, most; /* bytes that its peak RSS will rise by; NAN where unknown */
  gboolean is_guess;  /* only a trial can show what it gains and costs */
} TmPlan;

void tm_plan_free(TmPlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmPlan, tm_plan_free)

void tm_plan_copy_lines(const TmPlan *plan, GPtrArray *lines);

static inline double tm_plan_cost(const TmPlan *plan)
{
  return (plan->least + plan->most) / 2;
}

/* The most bytes that settings may add to a process with this peak RSS. */
double tm_plan_budget(double peak_rss);

/* Of the time: a smaller gain is not worth a setting. */
#define TM_MIN_GAIN 0.03

/* Each is NULL where it has nothing to suggest. */

/* A heap that starts at its full size in the run, with room for `rarer` times as many new objects
 * as came between two GCs. */
TmPlan *tm_plan_heap(const TmSession *session, const TmLife *life, double rarer);
TmPlan *tm_plan_malloc_limits(const TmSession *session, const TmLife *life);
TmPlan *tm_plan_free_ratios(const TmProcess *process);
TmPlan *tm_plan_old_object_limit(const TmProcess *process);
