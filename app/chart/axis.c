#include "chart/axis.h"

#include "chart/day-ticks.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_TICKS 100
#define MAX_PIXEL 1e6
#define MAX_DECADES 9
#define TICK_LENGTH 4
#define LABEL_GAP 8

double tm_axis_round_step(double value)
{
  double power = pow(10, floor(log10(value)));
  double digit = value / power;
  return power * (digit <= 1.000001 ? 1 : digit <= 2.000001 ? 2 : digit <= 5.000001 ? 5 : 10);
}

TmAxis tm_axis_vertical(TmRect plot, double min_positive, double max, TmUnit unit,
                        gboolean logarithmic)
{
  if (!(max > 1e-12))
    max = unit == TM_UNIT_DURATION ? 1e-3 : 1;
  max = MIN(max, 1e30);
  TmAxis axis = {0, max, plot.y + plot.height, plot.y, unit, logarithmic};
  if (logarithmic) {
    double lowest = min_positive > 0 ? CLAMP(min_positive, max / pow(10, MAX_DECADES), max) : max;
    axis.min = pow(10, floor(log10(lowest / 1.5)));
    axis.max = tm_axis_round_step(max);
  } else {
    double step = tm_axis_round_step(max / 12);
    axis.max = ceil(max / step - 1e-9) * step;
  }
  return axis;
}

TmAxis tm_axis_horizontal(TmRect plot, double min, double max, TmUnit unit)
{
  if (!(max > min))
    max = min + MAX(unit == TM_UNIT_COUNT ? 1 : 1e-3, fabs(min) * 1e-9);
  return (TmAxis){min, max, plot.x, plot.x + plot.width, unit, FALSE};
}

double tm_axis_to_pixel(const TmAxis *axis, double value)
{
  double share = axis->logarithmic
                     ? log(MAX(value, axis->min) / axis->min) / log(axis->max / axis->min)
                     : (value - axis->min) / (axis->max - axis->min);
  double pixel = axis->min_px + share * (axis->max_px - axis->min_px);
  return pixel > -MAX_PIXEL ? MIN(pixel, MAX_PIXEL) : -MAX_PIXEL;
}

double tm_axis_to_value(const TmAxis *axis, double pixel)
{
  double share = (pixel - axis->min_px) / (axis->max_px - axis->min_px);
  return axis->logarithmic ? axis->min * pow(axis->max / axis->min, share)
                           : axis->min + share * (axis->max - axis->min);
}

static int decimals_for_step(double step)
{
  return (int)CLAMP(ceil(-log10(step) - 1e-6), 0, 12);
}

/* `size` chooses the multiple of the unit, so that an axis's labels can share one. */
static char *format_tick(double value, double step, double size, TmUnit unit)
{
  g_autofree char *number = NULL;
#define SCALED(factor) \
  (number = tm_format_number(value * (factor), decimals_for_step(step * (factor))))
  switch (unit) {
  case TM_UNIT_DURATION:
    if (size < 0.9995e-3)
      return g_strdup_printf(_("%s µs"), SCALED(1e6));
    if (size < 0.9995)
      return g_strdup_printf(_("%s ms"), SCALED(1e3));
    return g_strdup_printf(_("%s s"), SCALED(1));
  case TM_UNIT_INSTANT:
    return g_strdup_printf(_("%s s"), SCALED(1));
  case TM_UNIT_BYTES:
    if (size < 1e6)
      return g_strdup_printf(_("%s kB"), SCALED(1e-3));
    if (size < 1e9)
      return g_strdup_printf(_("%s MB"), SCALED(1e-6));
    return g_strdup_printf(_("%s GB"), SCALED(1e-9));
  case TM_UNIT_SHARE:
    return g_strdup_printf(_("%s%%"), SCALED(100));
  case TM_UNIT_COUNT:
    break;
  }
  if (size >= 1e6 && step >= 1e5)
    /* Translators: millions, on a chart's axis. */
    return g_strdup_printf(_("%s M"), SCALED(1e-6));
  if (size >= 1e4 && size < 1e6 && step >= 1e3)
    /* Translators: thousands, on a chart's axis. */
    return g_strdup_printf(_("%s k"), SCALED(1e-3));
  return tm_format_number(value, 0);
#undef SCALED
}

static void add_tick(GArray *ticks, double value, double step, double size, TmUnit unit)
{
  TmTick tick = {value, format_tick(value, step, size, unit)};
  g_array_append_val(ticks, tick);
}

static void add_linear_ticks(GArray *ticks, const TmAxis *axis, double room)
{
  double step = tm_axis_round_step((axis->max - axis->min) / room);
  if (axis->unit == TM_UNIT_COUNT)
    step = MAX(step, 1);
  double first = ceil(axis->min / step - 1e-9);
  double size = MAX(fabs(axis->min), fabs(axis->max));
  /* Adding zero turns a negative zero, which would print its sign, into a positive one. */
  for (int i = 0; i <= MAX_TICKS && first + i <= axis->max / step + 1e-9; i++)
    add_tick(ticks, (first + i) * step + 0.0, step, size, axis->unit);
}

static void add_logarithmic_ticks(GArray *ticks, const TmAxis *axis, double room)
{
  static const int DIGITS[] = {1, 2, 5};
  double per_decade = room / log10(axis->max / axis->min);
  int n_digits = per_decade * log10(2) >= 1 ? 3 : 1;
  int stride = (int)CLAMP(ceil(1 / per_decade), 1, 1000);
  for (int power = (int)floor(log10(axis->min)); power <= log10(axis->max) + 1e-9; power += stride)
    for (int i = 0; i < n_digits; i++) {
      double value = DIGITS[i] * pow(10, power);
      if (value >= axis->min * 0.999 && value <= axis->max * 1.001 &&
          (axis->unit != TM_UNIT_COUNT || power >= 0))
        add_tick(ticks, value, value, value, axis->unit);
    }
}

static void clear_tick(gpointer tick)
{
  g_free(((TmTick *)tick)->label);
}

GArray *tm_axis_ticks(const TmAxis *axis, double spacing)
{
  GArray *ticks = g_array_new(FALSE, FALSE, sizeof(TmTick));
  g_array_set_clear_func(ticks, clear_tick);
  double room = CLAMP(fabs(axis->max_px - axis->min_px) / spacing, 1, MAX_TICKS);
  if (!(axis->max > axis->min) || !isfinite(axis->max - axis->min))
    return ticks;
  if (axis->started_at)
    tm_add_day_ticks(ticks, axis, (axis->max - axis->min) / room);
  else if (axis->logarithmic)
    add_logarithmic_ticks(ticks, axis, room);
  else
    add_linear_ticks(ticks, axis, room);
  return ticks;
}

void tm_paint_y_axis(TmPainter *painter, const TmAxis *axis, TmRect plot)
{
  const TmTheme *theme = painter->theme;
  /* A short plot packs its labels closer, so that it still has a scale. */
  double spacing = CLAMP(plot.height / 5, painter->line_height, 2.5 * painter->line_height);
  g_autoptr(GArray) ticks = tm_axis_ticks(axis, spacing);
  if (ticks->len == 1 && plot.height >= painter->line_height &&
      g_array_index(ticks, TmTick, 0).value < axis->max * 0.999)
    add_tick(ticks, axis->max, axis->logarithmic ? axis->max : tm_axis_round_step(axis->max / 13),
             axis->max, axis->unit);
  for (guint i = 0; i < ticks->len; i++) {
    const TmTick *tick = &g_array_index(ticks, TmTick, i);
    double y = round(tm_axis_to_pixel(axis, tick->value));
    tm_paint_rect(painter, (TmRect){plot.x, y, plot.width, 1}, theme->grid);
    tm_paint_text(painter, plot.x - LABEL_GAP, y, tick->label,
                  (TmTextStyle){TM_ALIGN_RIGHT, &theme->dim_text});
  }
  tm_paint_rect(painter, (TmRect){plot.x, plot.y + plot.height, plot.width, 1}, theme->axis);
}

/* Deep zoom makes labels long, and they then need more room. */
static GArray *fit_x_ticks(TmPainter *painter, const TmAxis *axis)
{
  double spacing = 4.5 * painter->line_height;
  GArray *ticks = tm_axis_ticks(axis, spacing);
  if (ticks->len == 0)
    return ticks;
  const char *last = g_array_index(ticks, TmTick, ticks->len - 1).label;
  double needed = tm_text_width(painter, last, FALSE) + 2 * LABEL_GAP;
  if (needed <= spacing)
    return ticks;
  g_array_unref(ticks);
  return tm_axis_ticks(axis, needed);
}

void tm_paint_x_axis(TmPainter *painter, const TmAxis *axis, TmRect plot, const char *title)
{
  const TmTheme *theme = painter->theme;
  double top = plot.y + plot.height;
  double middle = top + TICK_LENGTH + 2 + painter->line_height / 2;
  double right = plot.x + plot.width;
  tm_paint_rect(painter, (TmRect){plot.x, top, plot.width, 1}, theme->axis);

  g_autoptr(GArray) ticks = fit_x_ticks(painter, axis);
  for (guint i = 0; i < ticks->len; i++) {
    const TmTick *tick = &g_array_index(ticks, TmTick, i);
    double x = MIN(floor(tm_axis_to_pixel(axis, tick->value)), right - 1);
    tm_paint_rect(painter, (TmRect){x, top, 1, TICK_LENGTH + 1}, theme->axis);
    if (i + 1 == ticks->len)
      x = MIN(x, right + LABEL_GAP - tm_text_width(painter, tick->label, FALSE) / 2);
    tm_paint_text(painter, x, middle, tick->label,
                  (TmTextStyle){TM_ALIGN_CENTER, &theme->dim_text});
  }
  if (title)
    tm_paint_text(painter, plot.x + plot.width / 2, middle + painter->line_height + 1, title,
                  (TmTextStyle){TM_ALIGN_CENTER, &theme->dim_text, .max_width = plot.width});
}

double tm_y_axis_width(TmPainter *painter)
{
  return tm_text_width(painter, "000,000", FALSE) + 2 * LABEL_GAP;
}

double tm_x_axis_height(const TmPainter *painter, gboolean titled)
{
  return TICK_LENGTH + 4 + painter->line_height * (titled ? 2 : 1);
}
