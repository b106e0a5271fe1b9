#include "import/stat/stat-time.h"

#include "import/decode/number.h"

#include <math.h>
#include <string.h>

#define DAY 86400.0
#define JULIAN_1970 719163

static const TmLogTime NO_TIME = {NAN};

/* These two move `at` only if they succeed. */
static gboolean take_digits(const char **at, int fewest, int most, int *value)
{
  int count = 0;
  for (*value = 0; count < most && g_ascii_isdigit((*at)[count]); count++)
    *value = *value * 10 + (*at)[count] - '0';
  *at += count >= fewest ? count : 0;
  return count >= fewest;
}

static gboolean take_one_of(const char **at, const char *characters)
{
  gboolean found = **at && strchr(characters, **at);
  *at += found;
  return found;
}

static double read_zone(const char *at)
{
  take_one_of(&at, " ");
  int sign = *at == '-' ? -1 : 1, hours = 0, minutes = 0;
  if (!take_one_of(&at, "+-") || !take_digits(&at, 2, 2, &hours))
    return 0;
  take_one_of(&at, ":");
  take_digits(&at, 2, 2, &minutes);
  return sign * (hours * 3600 + minutes * 60);
}

static double read_time_of_day(const char *at, gboolean needs_seconds)
{
  int hours = 0, minutes = 0;
  double seconds = 0;
  if (!take_digits(&at, 1, 2, &hours) || !take_one_of(&at, ":") ||
      !take_digits(&at, 2, 2, &minutes))
    return NAN;
  if (take_one_of(&at, ":") ? !(at = tm_read_number(at, &seconds)) : needs_seconds)
    return NAN;
  if (g_str_has_prefix(at, " AM") || g_str_has_prefix(at, " PM"))
    hours = hours % 12 + (at[1] == 'P' ? 12 : 0);
  return hours < 24 && minutes < 60 && seconds >= 0 && seconds < 61
             ? hours * 3600 + minutes * 60 + seconds - read_zone(at)
             : NAN;
}

static double start_of_day(int year, int month, int day)
{
  if (!g_date_valid_dmy(day, month, year))
    return NAN;
  GDate date;
  g_date_clear(&date, 1);
  g_date_set_dmy(&date, day, month, year);
  return ((double)g_date_get_julian(&date) - JULIAN_1970) * DAY;
}

/* "Mar" or "March". */
static gboolean take_month_name(const char **at, int *month)
{
  static const char MONTHS[] = "JanFebMarAprMayJunJulAugSepOctNovDec";
  for (*month = 1; g_ascii_isupper(**at) && *month <= 12; ++*month) {
    if (strncmp(*at, MONTHS + 3 * (gsize)(*month - 1), 3) == 0) {
      *at += 3 + strspn(*at + 3, "abceghilmnorstuy");
      return TRUE;
    }
  }
  return FALSE;
}

/* "2026-03-04", "4 Mar 2026" or "04.03.2026", but not "04/03/2026", which has two meanings. */
static gboolean take_date(const char **at, int *year, int *month, int *day)
{
  if (take_digits(at, 4, 4, year))
    return take_one_of(at, "-/") && take_digits(at, 1, 2, month) && take_one_of(at, "-/") &&
           take_digits(at, 1, 2, day);
  if (!take_digits(at, 1, 2, day))
    return FALSE;
  gboolean has_month = take_one_of(at, ".") ? take_digits(at, 1, 2, month)
                                            : take_one_of(at, " -/") && take_month_name(at, month);
  return has_month && take_one_of(at, ". -/") && take_digits(at, 4, 4, year);
}

static double read_date(const char *at)
{
  int year = 0, month = 0, day = 0;
  if (!take_date(&at, &year, &month, &day))
    return NAN;
  double time = take_one_of(&at, "T _:") ? read_time_of_day(at, FALSE) : NAN;
  return start_of_day(year, month, day) + (isnan(time) ? 0 : time);
}

/* "Mar  4 10:00:00", as if in a year without a leap day. */
static double read_syslog_date(const char *at)
{
  int month = 0, day = 0;
  if (!take_month_name(&at, &month))
    return NAN;
  at += strspn(at, " ");
  if (!take_digits(&at, 1, 2, &day) || !take_one_of(&at, " "))
    return NAN;
  return start_of_day(2001, month, 1) + (day - 1) * DAY + read_time_of_day(at, TRUE);
}

/* Between 2001 and 2096, so that the size tells the unit. */
static double read_unix_time(const char *text)
{
  double number = 0;
  if (!g_ascii_isdigit(*text) || !tm_read_number(text, &number))
    return NAN;
  for (int steps = 0; steps < 3 && number >= 4e9; steps++)
    number /= 1000;
  return number >= 1e9 && number < 4e9 ? number : NAN;
}

static TmLogTime read_dated(const char *text)
{
  TmLogTime time = {read_date(text)};
  if (isnan(time.seconds))
    time = (TmLogTime){read_syslog_date(text), 365 * DAY};
  return time;
}

TmLogTime tm_log_time_read(const char *text)
{
  TmLogTime time = read_dated(text);
  if (isnan(time.seconds))
    time = (TmLogTime){read_time_of_day(text, TRUE), DAY};
  if (isnan(time.seconds))
    time = (TmLogTime){read_unix_time(text)};
  return time;
}

TmLogTime tm_log_time_find(const char *text, gsize length)
{
  for (gsize i = 0; i < length; i++) {
    TmLogTime time = i == 0 || !g_ascii_isalnum(text[i - 1]) ? read_dated(text + i) : NO_TIME;
    if (!isnan(time.seconds))
      return time;
  }
  /* Further on, a number may be anything, and a time of day may follow a date of unknown form. */
  gsize start = strspn(text, "[ ");
  return start < length ? tm_log_time_read(text + start) : NO_TIME;
}
