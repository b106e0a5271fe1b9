/* The keys and values in one line of a log that may belong to a reading of GC.stat. */
#pragma once

#include "import/stat/stat-keys.h"
#include "import/stat/stat-time.h"

typedef struct {
  TmStatKey key;
  double value;  /* for a source, a hash of its name; NAN for RSS in an unknown unit */
  double period; /* of a time */
  int depth;     /* in braces */
  gboolean ends_line;
} TmStatField;

/* Reads the value at `text` into `field`, whose key is set. With `decimal_comma`, "1,234" of a
 * large unit is a fraction. Returns what follows, or NULL if it is no value for that key. */
const char *tm_stat_field_read(TmStatField *field, const char *text, gboolean decimal_comma);

/* Appends a TmStatField for each "key": 1, :key=>1, key: 1 or key=1, and follows the braces in
 * `depth`. Returns the length of the line's prefix, before any of those. */
gsize tm_stat_fields_scan(const char *text, int *depth, GArray *fields);

/* Who wrote a line, going by its prefix. */
typedef struct {
  gint64 pid; /* or 0 */
  gboolean pid_is_guess;
  guint source; /* a hash of a dyno's or a container's name, or 0 */
} TmLogWriter;

TmLogWriter tm_log_writer_find(const char *text, gsize length);
