/* Small measures and phrases that the analyses share. */
#pragma once

#include "core/json-writer.h"
#include "core/scope.h"

/* NAN unless the source tells the kind of every one of the rows. */
double tm_count_majors(const TmSession *session, const GArray *rows);

/* GCs in the range that the scope omits because they started while collection was OFF. */
guint tm_count_left_out(const TmSession *session, const TmScope *scope, const GArray *rows);
char *tm_explain_left_out(guint count);

void tm_json_strings(TmJson *json, const char *key, const GPtrArray *strings);

/* A fraction, without the digits that are only rounding dust. */
void tm_json_share(TmJson *json, const char *key, double share);

/* Seconds on the session's clock, rounded to the nanosecond. */
void tm_json_instant(TmJson *json, const char *key, double seconds);

/* "4242" or "web1/4242", or "#2" where the source has no process ids. */
char *tm_name_process(const TmSession *session, guint32 process);

/* Holds the formatted figures of a sentence until it has been put together. */
typedef GPtrArray TmWords;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmWords, g_ptr_array_unref)

TmWords *tm_words_new(void);
const char *tm_words_take(TmWords *words, char *text);
const char *tm_words_value(TmWords *words, double value, TmUnit unit);

static inline const char *tm_words_time(TmWords *words, double seconds)
{
  return tm_words_value(words, seconds, TM_UNIT_DURATION);
}

static inline const char *tm_words_count(TmWords *words, double count)
{
  return tm_words_value(words, count, TM_UNIT_COUNT);
}

static inline const char *tm_words_share(TmWords *words, double share)
{
  return tm_words_value(words, share, TM_UNIT_SHARE);
}

static inline guint32 tm_row_at(const GArray *rows, guint index)
{
  return g_array_index(rows, guint32, index);
}

/* NAN unless `whole` is above zero. */
static inline double tm_ratio(double part, double whole)
{
  return whole > 0 ? part / whole : NAN;
}

/* For sorting with the largest first, and NANs last. */
static inline int tm_compare_falling(double a, double b)
{
  return isnan(a) || isnan(b) ? !!isnan(a) - !!isnan(b) : (a < b) - (a > b);
}

/* Adds a sentence to a paragraph. */
void tm_say(GString *paragraph, const char *format, ...) G_GNUC_PRINTF(2, 3);
