/* The "More detail" table that follows a report in a build with GC_PROFILE_MORE_DETAIL. */
#pragma once

#include "import/gc/gc-record.h"

/* The columns that other build options add. */
typedef struct {
  gboolean allocated_size, generations, usage;
} TmDetailColumns;

gboolean tm_detail_read_titles(const char *line, TmDetailColumns *columns);

/* Reads a row if the word (a TmWord) at `mark` is its mark time. Returns its index, or 0. */
double tm_detail_read_row(const GArray *words, guint mark, const TmDetailColumns *columns,
                          TmGcRecord *record);
