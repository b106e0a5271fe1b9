/* How one figure differs between two sets of runs, and whether that is more than noise. */
#pragma once

#include "analysis/comparison/run.h"

typedef enum {
  TM_SIDE_BASE,
  TM_SIDE_NEW,
  TM_N_SIDES
} TmSide;

typedef struct {
  guint n_runs;
  double median, min, max; /* NAN unless every run has the figure */
} TmSpread;

typedef enum {
  TM_OUTCOME_UNAVAILABLE,  /* some run lacks the figure */
  TM_OUTCOME_INCOMPARABLE, /* the runs measured it in different ways */
  TM_OUTCOME_SAME,
  TM_OUTCOME_NOISE,       /* within the spread of the runs, or the sampling error */
  TM_OUTCOME_UNCONFIRMED, /* too few runs to tell it from noise */
  TM_OUTCOME_BETTER,
  TM_OUTCOME_WORSE,
} TmOutcome;

typedef struct {
  TmSpread base, new;
  double relative; /* of the medians: 0.05 for 5% more; infinite from zero; NAN if not compared */
  TmOutcome outcome;
  double error; /* the largest change that sampling could make; 0 if not sampled, NAN if unknown */
} TmChange;

static inline const TmSpread *tm_change_side(const TmChange *change, TmSide side)
{
  return side == TM_SIDE_BASE ? &change->base : &change->new;
}

/* Reorders `values`. */
TmSpread tm_spread_of(double *values, guint n_values);

/* `runs` holds TmRun. */
TmSpread tm_spread_of_metric(const GPtrArray *runs, TmMetric metric, const char *collector);

/* Whether the sides have enough runs to show how much identical ones differ. */
gboolean tm_runs_are_enough(const TmSpread *base, const TmSpread *new);

/* With `is_sure`, the change is known to be more than identical runs make, so one run a side is
 * enough. */
TmChange tm_change_of(TmSpread base, TmSpread new, gboolean is_sure);

void tm_change_set_incomparable(TmChange *change);

/* The standard deviations beyond which chance hardly takes any of so many figures. */
double tm_deviations_among(guint n_compared);

/* Sets `error` from the sampling error of one run on each side, and makes noise of a change within
 * it. The more figures are compared at once, the larger the change that chance makes in one. */
void tm_change_allow_for_sampling(TmChange *change, double base_error, double new_error,
                                  guint n_compared);
gboolean tm_change_is_within_error(const TmChange *change);

const char *tm_outcome_label(TmOutcome outcome);

/* "5.1 ms (4.9 ms–5.6 ms)", or the figure alone where all runs agree. */
char *tm_spread_format(const TmSpread *spread, TmUnit unit);
/* The same for a figure per request, where a small count keeps its decimal. */
char *tm_spread_format_mean(const TmSpread *spread, TmUnit unit);
/* "+5.0%" */
char *tm_change_format(double relative);

/* As {"median", "min", "max"}, or null. */
void tm_spread_write_json(const TmSpread *spread, TmUnit unit, const char *key, TmJson *json);

/* As "unit", "base", "new", "change", "outcome" and "sampling_error" in the open object. */
void tm_change_write_json(const TmChange *change, TmUnit unit, TmJson *json);
