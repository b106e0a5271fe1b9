/* The cells of one line of CSV, as Ruby, spreadsheets and people write them. */
#pragma once

#include <glib.h>

/* Divides `line` in place into `cells`, without their quotes and outer spaces. */
void tm_csv_split(char *line, char separator, GPtrArray *cells);

/* Reads a cell that is a number, with a decimal point or comma. In a figure that is always
 * `whole`, marks between groups of three digits separate thousands. */
gboolean tm_csv_read_number(const char *cell, gboolean whole, double *number);

typedef struct {
  int key;      /* TM_NO_KEY for a column of something else */
  double scale; /* to Ruby's unit */
  gboolean whole;
} TmCsvColumn;

TmCsvColumn tm_csv_column(int key, double scale);

/* "GC Time (ms)" becomes "gc_time_ms". */
char *tm_csv_simplify_title(const char *title);

/* The factor from a unit such as "ms" to Ruby's, or 0 if `text` is no unit. */
double tm_csv_read_unit(const char *text);

/* Takes Ruby's keys and the report's titles, in any case, with a unit in brackets or none. */
TmCsvColumn tm_csv_read_title(const char *title);

/* Whether the cell marks a row of totals, means or the like. */
gboolean tm_csv_is_summary_label(const char *cell);
