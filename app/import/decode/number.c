#include "import/decode/number.h"

#include <math.h>

#define MAX_DIGITS 19   /* that a guint64 always holds */
#define MAX_DECIMALS 27 /* the largest power of five below 2^63 */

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

#ifdef __SIZEOF_INT128__
/* Rounds as strtod() does, at a fraction of its cost: 10^n is 5^n times 2^n, the quotient gets
 * over 60 bits, and its lowest says whether anything was left over. */
static double divide_by_power_of_ten(guint64 digits, int decimals)
{
  guint64 divisor = 1;
  for (guint64 square = 5, rest = decimals; rest; rest >>= 1, square *= square)
    divisor *= rest & 1 ? square : 1;
  int shift = 62 + __builtin_clzll(digits) - __builtin_clzll(divisor);
  unsigned __int128 dividend = (unsigned __int128)digits << shift;
  guint64 quotient = (guint64)(dividend / divisor);
  gboolean inexact = (guint64)dividend != quotient * divisor;
  return ldexp((double)(gint64)(quotient | inexact), -shift - decimals);
}
#endif

const char *tm_read_number(const char *text, double *value)
{
  const char *start = text + (*text == '-' || *text == '+');
  guint64 digits = 0;
  const char *point = read_digits(start, &digits);
  const char *end = point, *significant = start;
  if (point[0] == '.' && g_ascii_isdigit(point[1])) {
    end = read_digits(point + 1, &digits);
    while (*significant == '0' || *significant == '.')
      significant++;
  }
  if (end == start)
    return NULL;

  gssize decimals = end == point ? 0 : end - point - 1;
  if (end - significant > MAX_DIGITS || decimals > MAX_DECIMALS || *end == 'e' || *end == 'E')
    return read_slowly(text, value);
  if (decimals == 0 || digits == 0)
    *value = (double)digits;
  else
#ifdef __SIZEOF_INT128__
    *value = divide_by_power_of_ten(digits, (int)decimals);
#else
    return read_slowly(text, value);
#endif
  if (*text == '-')
    *value = -*value;
  return end;
}
