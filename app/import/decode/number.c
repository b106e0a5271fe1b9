#include "import/decode/number.h"

#include <math.h>

#define MAX_DIGITS 19 /* that a guint64 always holds */

static inline const char *read_digits(const char *text, guint64 *digits)
{
  guint64 value = *digits;
  for (; (guint)(*text - '0') < 10; text++)
    value = value * 10 + (guint)(*text - '0');
  *digits = value;
  return text;
}

static const char *read_slowly(const char *text, double *value)
{
  char *end = NULL;
  *value = g_ascii_strtod(text, &end);
  return isfinite(*value) ? end : NULL;
}

const char *tm_read_number(const char *text, double *value)
{
  static const double POWERS[MAX_DIGITS + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,
                                                1e7,  1e8,  1e9,  1e10, 1e11, 1e12, 1e13,
                                                1e14, 1e15, 1e16, 1e17, 1e18, 1e19};
  const char *start = text + (*text == '-' || *text == '+');
  guint64 digits = 0;
  const char *point = read_digits(start, &digits);
  gboolean has_fraction = point[0] == '.' && g_ascii_isdigit(point[1]);
  const char *end = has_fraction ? read_digits(point + 1, &digits) : point;
  if (end == start)
    return NULL;

  /* One division of two exact numbers rounds correctly. */
  if (end - start > MAX_DIGITS || digits >> 53 || *end == 'e' || *end == 'E')
    return read_slowly(text, value);
  *value = (double)digits / POWERS[has_fraction ? end - point - 1 : 0];
  if (*text == '-')
    *value = -*value;
  return end;
}
