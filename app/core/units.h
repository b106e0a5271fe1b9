/* Figures as people read them. These follow the locale: never use them for files or JSON. */
#pragma once

#include <glib.h>

typedef enum {
  TM_UNIT_DURATION, /* seconds, shown in µs, ms or s */
  TM_UNIT_INSTANT,  /* seconds on the session's clock */
  TM_UNIT_BYTES,
  TM_UNIT_COUNT,
  TM_UNIT_SHARE, /* 0 to 1, shown as a percentage */
} TmUnit;

/* NAN gives the word for "unavailable". */
char *tm_format_value(double value, TmUnit unit);
/* With that many decimals, and its digits grouped. */
char *tm_format_number(double value, int decimals);

/* From now on, groups digits even in a locale that has no separator, such as C. The window calls
 * this before it starts any thread. The command line does not, since scripts read its output. */
void tm_units_always_group(void);
