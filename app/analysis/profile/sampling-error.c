#include "analysis/profile/sampling-error.h"

/* The recorder's, for a session in which no object happened to be sampled. */
#define OBJECTS_PER_SAMPLE 256

static double known_or_nan(double size)
{
  return size > 0 ? size : NAN;
}

double tm_recorded_interval(const TmSession *session)
{
  double interval = session->settings ? session->settings->interval_us / 1e6 : NAN;
  for (guint i = 0; i < session->processes->len; i++)
    interval = fmax(interval, tm_session_process(session, i)->sample_gap);
  return interval;
}

double tm_sample_size(const TmStackView *view)
{
  const TmSession *session = view->session;
  if (view->has_calls)
    return 0;
  return known_or_nan(session->recorded ? tm_recorded_interval(session) : session->sample_size);
}

double tm_allocation_sample_size(const TmStackView *view)
{
  const TmSession *session = view->session;
  const GArray *samples = session->allocation_samples;
  if (!view->has_allocations)
    return NAN;
  if (view->has_calls)
    return 0;
  if (!session->recorded)
    return known_or_nan(session->allocation_sample_size);
  return samples->len ? g_array_index(samples, TmSample, 0).weight : OBJECTS_PER_SAMPLE;
}

double tm_overdue_share(const TmSession *session)
{
  double sampled = 0, overdue = 0;
  for (guint i = 0; i < session->processes->len; i++) {
    sampled += tm_session_process(session, i)->sampled;
    overdue += tm_session_process(session, i)->overdue;
  }
  return sampled > 0 ? fmin(overdue / sampled, 1) : NAN;
}

/* Not the profile's total, which is itself sampled when collectors switch collection on and off. */
double tm_sampled_extent(const TmProfile *profile)
{
  const TmStackView *view = profile->view;
  const TmSession *session = view->session;
  if (session->weight_unit != TM_WEIGHT_SECONDS || session->samples->len == 0)
    return INFINITY;
  double length = MIN(session->end, view->scope.to) - MAX(session->start, view->scope.from);
  guint threads = MAX(view->threads->len, view->n_unfocused_threads);
  return length * (profile->thread == TM_NONE ? threads : 1);
}

/* The wider side of the score interval for a count of independent samples. Unlike a multiple of the
 * count's root, it holds for a few samples too, and for none. */
double tm_sampling_error(double figure, double size, double extent)
{
  if (!(size > 0))
    return size;
  const double z = TM_ERROR_DEVIATIONS;
  double variance = figure / size * (extent > figure ? 1 - figure / extent : 0);
  return isnan(figure) ? NAN : size * (z * z / 2 + z * sqrt(variance + z * z / 4));
}

double tm_time_error(const TmProfile *profile, guint32 method, double figure)
{
  const TmSession *session = profile->view->session;
  /* The recorder times every stall. */
  if (session->recorded && method == TM_METHOD_GC)
    return 0;
  return tm_sampling_error(figure, tm_sample_size(profile->view), tm_sampled_extent(profile));
}

double tm_allocation_error(const TmProfile *profile, double figure)
{
  return tm_sampling_error(figure, tm_allocation_sample_size(profile->view), INFINITY);
}

TmFigures tm_figures_errors(const TmStackView *view, guint32 thread, guint32 method,
                            const TmFigures *figures)
{
  const TmProfile same_samples = {.view = (TmStackView *)view, .thread = thread};
  return (TmFigures){
      .total = tm_time_error(&same_samples, method, figures->total),
      .self = tm_time_error(&same_samples, method, figures->self),
      .total_allocations = tm_allocation_error(&same_samples, figures->total_allocations),
      .self_allocations = tm_allocation_error(&same_samples, figures->self_allocations),
  };
}
