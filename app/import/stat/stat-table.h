/* Readings of GC.stat as rows under a line of titles. */
#pragma once

#include "import/stat/stat-fields.h"

typedef struct TmStatTable TmStatTable;

TmStatTable *tm_stat_table_new(void);
void tm_stat_table_free(TmStatTable *table);

/* Whether the line is one of titles. They then replace any earlier ones. */
gboolean tm_stat_table_read_titles(TmStatTable *table, const char *line);

/* Whether the line is a row. If so, appends a TmStatField for each cell that is of use, and gives
 * the length of a log's prefix before them. */
gboolean tm_stat_table_read_row(TmStatTable *table, const char *line, GArray *fields,
                                gsize *prefix_length);
