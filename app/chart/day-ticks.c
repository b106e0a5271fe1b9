#include "chart/day-ticks.h"

#include "core/hosts.h"

#define MINUTE 60
#define HOUR 3600
#define DAY 86400

static double choose_step(double least)
{
  static const double STEPS[] = {1,           2,           5,          10,         15,
                                 30,          MINUTE,      2 * MINUTE, 5 * MINUTE, 10 * MINUTE,
                                 15 * MINUTE, 30 * MINUTE, HOUR,       2 * HOUR,   3 * HOUR,
                                 6 * HOUR,    12 * HOUR};
  if (least < 1)
    return tm_axis_round_step(MAX(least, 1e-6));
  for (gsize i = 0; i < G_N_ELEMENTS(STEPS); i++)
    if (STEPS[i] >= least)
      return STEPS[i];
  return DAY * ceil(least / DAY);
}

static char *make_label(const TmAxis *axis, double time, double step)
{
  g_autoptr(GDateTime) moment = tm_moment_new(axis->started_at, time);
  if (!moment || step < MINUTE)
    return tm_format_time_of_day(axis->started_at, time, (int)ceil(-log10(step) - 1e-6));
  gboolean is_midnight = g_date_time_get_hour(moment) == 0 && g_date_time_get_minute(moment) == 0;
  return g_date_time_format(moment, is_midnight || step >= DAY ? "%F" : "%H:%M");
}

void tm_add_day_ticks(GArray *ticks, const TmAxis *axis, double least_step)
{
  g_autoptr(GDateTime) left = tm_moment_new(axis->started_at, axis->min);
  if (!left)
    return;
  gint64 local = axis->started_at + g_date_time_get_utc_offset(left);
  double since_midnight = (double)(local % G_TIME_SPAN_DAY) / G_USEC_PER_SEC;
  double step = choose_step(least_step);
  double first = ceil((axis->min + since_midnight) / step);
  for (int i = 0; (first + i) * step - since_midnight <= axis->max; i++) {
    double time = (first + i) * step - since_midnight;
    g_array_append_vals(ticks, &(TmTick){time, make_label(axis, time, step)}, 1);
  }
}
