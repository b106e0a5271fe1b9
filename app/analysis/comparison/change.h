/* How one figure differs between two sets of runs, and whether that is more than noise. */
#pragma once

#include "analysis/comparison/run.h"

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

/* Reorders `values`. */
TmSpread tm_spread_of(double *values, guint n_values);

/* `runs` holds TmRun. */
TmSpread tm_spread_of_metric(const GPtrArray *runs, TmMetric metric, const char *collector);

/* A figure that is `exact` repeats from run to run, so one run a side is enough. */
TmChange tm_change_of(TmSpread base, TmSpread new, gboolean exact);

/* Sets `error` from the sampling error of one run on each side, and makes noise of a change within
 * it. The more figures are compared at once, the larger the change that chance makes in one. */
void tm_change_allow_for_sampling(TmChange *change, double base_error, double new_error,
                                  guint n_compared);
gboolean tm_change_is_within_error(const TmChange *change);

const char *tm_outcome_label(TmOutcome outcome);

/* "5.1 ms (4.9 ms–5.6 ms)", or the figure alone where all runs agree. */
char *tm_spread_format(const TmSpread *spread, TmUnit unit);
/* "+5.0%" */
char *tm_change_format(double relative);

/* As "unit", "base", "new", "change", "outcome" and "sampling_error" in the open object. */
void tm_change_write_json(const TmChange *change, TmUnit unit, TmJson *json);
