/* A run's figures for each method. */
#pragma once

#include "analysis/comparison/run.h"

/* Call once the run has its labels. Fails only when cancelled. */
gboolean tm_run_measure_methods(TmRun *run, TmSession *session, const TmScope *range,
                                const TmSettings *filters, const TmRunChoice *choice,
                                TmProgress *progress, GError **error);

/* A method that a profile lacks did not run, or was not sampled. */
double tm_run_method_value(const TmRun *run, const char *name, TmMethodFigure figure);

/* That figure's sampling error, if one sample weighs `size`. */
double tm_run_method_error(const TmRun *run, const char *name, TmMethodFigure figure, double size);

/* Where a file does not say what a sample weighs, it is still at least one in a count, and in a
 * time is taken to be as in a recording. */
double tm_run_assume_sample_size(const TmRun *run, TmMethodFigure figure);
