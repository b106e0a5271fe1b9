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
