/* Reduces a query to its shape, so that no value reaches a session and equal queries group. */
#pragma once

#include "recorder/frameworks/sql/tokens.h"

enum {
  TM_SQL_MIN_SIZE = 32
};

/* Writes a terminated text of less than `size` bytes, which is at least TM_SQL_MIN_SIZE.
 *
 * Literals become "?", comments go, and a list of values or rows keeps only its first. A shape that
 * does not fit ends with "…" and a hash of all of it. Where the quoting is in doubt, it ends with
 * "…" at the first string. */
void tm_sql_scrub(const char *sql, size_t length, TmSqlDialect dialect, char *shape, size_t size);
