#include "analysis/comparison/change.h"

#include "analysis/common.h"
#include "analysis/profile/sampling-error.h"

#include <glib/gi18n.h>
#include <stdlib.h>

#define NO_BREAK_SPACE "\u00a0"

#define MIN_RUNS_TO_CONFIRM 3
/* Five runs a side fail to overlap by chance once in 126 times; three a side, once in 10. */
#define RUNS_FOR_OVERLAP_ALONE 5
/* The most comparisons in which chance alone may take any figure beyond its error. */
#define FALSE_ALARMS 0.01

static int compare_values(const void *a, const void *b)
{
  return tm_compare_falling(*(const double *)a, *(const double *)b);
}

TmSpread tm_spread_of(double *values, guint n_values)
{
  if (n_values > 0)
    qsort(values, n_values, sizeof *values, compare_values);
  if (n_values == 0 || isnan(values[n_values - 1]))
    return (TmSpread){n_values, NAN, NAN, NAN};
  return (TmSpread){n_values, (values[(n_values - 1) / 2] + values[n_values / 2]) / 2,
                    values[n_values - 1], values[0]};
}

TmSpread tm_spread_of_metric(const GPtrArray *runs, TmMetric metric, const char *collector)
{
  g_autofree double *values = g_new(double, runs->len);
  for (guint i = 0; i < runs->len; i++)
    values[i] = tm_run_value(runs->pdata[i], metric, collector);
  return tm_spread_of(values, runs->len);
}

/* As a factor, so that one slow run on the slow side does not hide a tenfold gain. */
static double width_of(const TmSpread *spread)
{
  return spread->min > 0 ? spread->max / spread->min : 1;
}

static gboolean is_within_spread(const TmSpread *low, const TmSpread *high)
{
  if (low->max >= high->min)
    return TRUE;
  return MIN(low->n_runs, high->n_runs) < RUNS_FOR_OVERLAP_ALONE &&
         high->median <= low->median * MAX(width_of(low), width_of(high));
}

gboolean tm_runs_are_enough(const TmSpread *base, const TmSpread *new)
{
  return MIN(base->n_runs, new->n_runs) >= MIN_RUNS_TO_CONFIRM;
}

TmChange tm_change_of(TmSpread base, TmSpread new, gboolean is_sure)
{
  TmChange change = {base, new, new.median == base.median ? 0 : new.median / base.median - 1};
  gboolean fell = new.median < base.median;
  if (isnan(change.relative))
    change.outcome = TM_OUTCOME_UNAVAILABLE;
  else if (base.min == new.max && base.max == new.min)
    change.outcome = TM_OUTCOME_SAME;
  else if (fell ? is_within_spread(&new, &base) : is_within_spread(&base, &new))
    change.outcome = TM_OUTCOME_NOISE;
  else if (!is_sure && !tm_runs_are_enough(&base, &new))
    change.outcome = TM_OUTCOME_UNCONFIRMED;
  else
    change.outcome = fell ? TM_OUTCOME_BETTER : TM_OUTCOME_WORSE;
  return change;
}

void tm_change_set_incomparable(TmChange *change)
{
  if (change->outcome == TM_OUTCOME_UNAVAILABLE)
    return;
  change->outcome = TM_OUTCOME_INCOMPARABLE;
  change->relative = NAN;
}

/* A normal variable passes z deviations with a chance of less than exp(-z² / 2). */
double tm_deviations_among(guint n_compared)
{
  return sqrt(2 * log(n_compared / FALSE_ALARMS));
}

/* As a part of one run's. Runs that agree exactly may be copies, or sampled alike. */
static double variance_of_median(const TmSpread *spread)
{
  if (spread->min == spread->max)
    return 1;
  return (spread->n_runs > 2 ? G_PI / 2 : 1) / spread->n_runs;
}

void tm_change_allow_for_sampling(TmChange *change, double base_error, double new_error,
                                  guint n_compared)
{
  double deviations = tm_deviations_among(n_compared);
  double of_medians = sqrt(base_error * base_error * variance_of_median(&change->base) +
                           new_error * new_error * variance_of_median(&change->new));
  change->error = MAX(MAX(base_error, new_error), of_medians * deviations / TM_ERROR_DEVIATIONS);
  if (change->outcome > TM_OUTCOME_NOISE && tm_change_is_within_error(change))
    change->outcome = TM_OUTCOME_NOISE;
}

gboolean tm_change_is_within_error(const TmChange *change)
{
  return fabs(change->new.median - change->base.median) <= change->error;
}

const char *tm_outcome_label(TmOutcome outcome)
{
  static const char *const labels[] = {N_("unavailable"), N_("not comparable"), N_("same"),
                                       N_("noise"),       N_("too few runs"),   N_("better"),
                                       N_("worse")};
  return _(labels[outcome]);
}

static char *format_figure(double value, TmUnit unit, gboolean is_mean)
{
  return is_mean && unit == TM_UNIT_COUNT ? tm_format_mean_count(value)
                                          : tm_format_value(value, unit);
}

static char *format_spread(const TmSpread *spread, TmUnit unit, gboolean is_mean)
{
  g_autoptr(TmWords) words = tm_words_new();
  const char *min = tm_words_take(words, format_figure(spread->min, unit, is_mean));
  const char *max = tm_words_take(words, format_figure(spread->max, unit, is_mean));
  const char *median = tm_words_take(words, format_figure(spread->median, unit, is_mean));
  /* A unit that the two share is written once. */
  const char *suffix =
      g_strrstr(max, NO_BREAK_SPACE) ? g_strrstr(max, NO_BREAK_SPACE) : strrchr(max, ' ');
  gboolean same = g_str_equal(min, max);
  if (unit != TM_UNIT_COUNT && suffix && g_str_has_suffix(min, suffix))
    min = tm_words_take(words, g_strndup(min, strlen(min) - strlen(suffix)));
  /* Translators: a median, then the least and the greatest of several runs. */
  return same ? g_strdup(median) : g_strdup_printf(_("%s (%s–%s)"), median, min, max);
}

char *tm_spread_format(const TmSpread *spread, TmUnit unit)
{
  return format_spread(spread, unit, FALSE);
}

char *tm_spread_format_mean(const TmSpread *spread, TmUnit unit)
{
  return format_spread(spread, unit, TRUE);
}

char *tm_change_format(double relative)
{
  if (!isfinite(relative))
    return g_strdup(isnan(relative) ? "" : _("from zero"));
  g_autofree char *size = tm_format_value(fabs(relative), TM_UNIT_SHARE);
  g_autofree char *zero = tm_format_value(0, TM_UNIT_SHARE);
  return g_strconcat(g_str_equal(size, zero) ? "" : relative > 0 ? "+" : "−", size, NULL);
}

/* Durations are written in milliseconds. */
void tm_spread_write_json(const TmSpread *spread, TmUnit unit, const char *key, TmJson *json)
{
  void (*write)(TmJson *, const char *, double) =
      unit == TM_UNIT_DURATION ? tm_json_milliseconds : tm_json_number;
  if (isnan(spread->median)) {
    tm_json_string(json, key, NULL);
    return;
  }
  tm_json_begin_object(json, key);
  write(json, "median", spread->median);
  write(json, "min", spread->min);
  write(json, "max", spread->max);
  tm_json_end_object(json);
}

void tm_change_write_json(const TmChange *change, TmUnit unit, TmJson *json)
{
  static const char *const outcomes[] = {"unavailable", "incomparable", "same", "noise",
                                         "unconfirmed", "better",       "worse"};
  tm_json_string(json, "unit",
                 unit == TM_UNIT_DURATION ? "ms"
                 : unit == TM_UNIT_BYTES  ? "bytes"
                                          : "count");
  tm_spread_write_json(&change->base, unit, "base", json);
  tm_spread_write_json(&change->new, unit, "new", json);
  tm_json_share(json, "change", change->relative);
  tm_json_string(json, "outcome", outcomes[change->outcome]);
  (unit == TM_UNIT_DURATION ? tm_json_milliseconds : tm_json_number)(
      json, "sampling_error", isnan(change->relative) ? NAN : change->error);
}
