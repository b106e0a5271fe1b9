/* How far chance alone may have put a sampled figure from the truth. An error is the half-width of
 * a 95% interval, in the figure's unit: 0 for a figure that is not sampled, NAN where unknown. */
#pragma once

#include "analysis/profile/profile.h"

/* Standard deviations in an error. */
#define TM_ERROR_DEVIATIONS 1.96

/* Seconds from one of the recorder's samples to the next. They come more rarely than the settings
 * ask on a busy machine, and where reading the stacks is dear. */
double tm_recorded_interval(const TmSession *session);

/* What one sample of time, or of allocations, weighs. 0 and NAN are as above. */
double tm_sample_size(const TmStackView *view);
double tm_allocation_sample_size(const TmStackView *view);

/* The share of a recording's sampled time for which the sampler was late; NAN where unknown. */
double tm_overdue_share(const TmSession *session);

/* The part of the profile that samples could have fallen in; INFINITY where unknown. */
double tm_sampled_extent(const TmProfile *profile);

/* For a figure made of samples of `size`, out of `extent`. */
double tm_sampling_error(double figure, double size, double extent);

/* For a self or total figure of one of the session's methods. */
double tm_time_error(const TmProfile *profile, guint32 method, double figure);
double tm_allocation_error(const TmProfile *profile, double figure);

/* Of the times and allocations of a method or one of its lines. `thread` is as a profile's. */
TmFigures tm_figures_errors(const TmStackView *view, guint32 thread, guint32 method,
                            const TmFigures *figures);
