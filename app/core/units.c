#include "core/units.h"

#include <glib/gi18n.h>
#include <langinfo.h>
#include <math.h>
#include <string.h>

static gboolean always_group;

void tm_units_always_group(void)
{
  always_group = TRUE;
}

char *tm_format_number(double value, int decimals)
{
  GString *text = g_string_new(NULL);
  g_string_printf(text, "%'.*f", decimals, value);
  if (always_group && !*nl_langinfo(THOUSEP)) {
    /* Beside a decimal comma, a narrow space that does not break. */
    const char *separator = g_str_equal(nl_langinfo(RADIXCHAR), ".") ? "," : "\u202f";
    gssize first = text->str[0] == '-';
    gssize end = first + (gssize)strspn(text->str + first, "0123456789");
    for (gssize place = end - 3; place > first; place -= 3)
      g_string_insert(text, place, separator);
  }
  return g_string_free(text, FALSE);
}

/* Three significant digits, but never fewer than the whole part has. */
static int decimals_for(double value)
{
  double size = fabs(value);
  return size >= 99.95 || size == 0 ? 0 : size >= 9.995 ? 1 : 2;
}

static char *format_duration(double seconds)
{
  double size = fabs(seconds);
  double scale = size >= 0.9995 ? 1 : size >= 0.0009995 || size == 0 ? 1e3 : 1e6;
  g_autofree char *number = tm_format_number(seconds * scale, decimals_for(seconds * scale));
  return g_strdup_printf(scale == 1 ? _("%s s") : scale == 1e3 ? _("%s ms") : _("%s µs"), number);
}

static char *format_instant(double seconds)
{
  g_autofree char *number = tm_format_number(seconds, 3);
  return g_strdup_printf(_("%s s"), number);
}

static char *format_share(double share)
{
  g_autofree char *number = tm_format_number(share * 100, 1);
  /* Translators: a percentage, such as 12.5%. */
  return g_strdup_printf(_("%s%%"), number);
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
    return format_instant(value);
  case TM_UNIT_BYTES:
    return format_bytes(value);
  case TM_UNIT_SHARE:
    return format_share(value);
  case TM_UNIT_COUNT:
    break;
  }
  return tm_format_number(value, 0);
}
