#include "core/units.h"

#include <glib/gi18n.h>
#include <math.h>

/* Three significant digits, but never fewer than the whole part has. */
static int decimals_for(double value)
{
  double size = fabs(value);
  return size >= 99.95 || size == 0 ? 0 : size >= 9.995 ? 1 : 2;
}

static char *format_duration(double seconds)
{
  double size = fabs(seconds);
  if (size >= 0.9995)
    return g_strdup_printf(_("%'.*f s"), decimals_for(seconds), seconds);
  if (size >= 0.0009995 || size == 0)
    return g_strdup_printf(_("%'.*f ms"), decimals_for(seconds * 1e3), seconds * 1e3);
  return g_strdup_printf(_("%'.*f µs"), decimals_for(seconds * 1e6), seconds * 1e6);
}

static char *format_bytes(double bytes)
{
  g_autofree char *size = g_format_size((guint64)MIN(fabs(bytes), 1e19));
  return g_strconcat(bytes < 0 ? "−" : "", size, NULL);
}

char *tm_format_value(double value, TmUnit unit)
{
  if (isnan(value))
    return g_strdup(_("unavailable"));
  switch (unit) {
  case TM_UNIT_DURATION:
    return format_duration(value);
  case TM_UNIT_INSTANT:
    return g_strdup_printf(_("%'.*f s"), 3, value);
  case TM_UNIT_BYTES:
    return format_bytes(value);
  case TM_UNIT_SHARE:
    return g_strdup_printf(_("%'.1f%%"), value * 100);
  case TM_UNIT_COUNT:
    break;
  }
  return g_strdup_printf("%'.0f", value);
}
