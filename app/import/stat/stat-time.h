/* Times as logs write them. */
#pragma once

#include <glib.h>

typedef struct {
  double seconds; /* NAN for none. Without a zone, as if in UTC */
  double period;  /* after which it begins again, lacking a year or a date; else 0 */
} TmLogTime;

/* The time with which `text` begins: ISO 8601, Ruby's, syslog's, a time of day, or Unix time in
 * seconds or their thousandths, millionths or billionths. */
TmLogTime tm_log_time_read(const char *text);

/* The first in a line's prefix, which is `length` long. */
TmLogTime tm_log_time_find(const char *text, gsize length);
