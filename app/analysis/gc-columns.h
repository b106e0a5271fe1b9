/* Every field of a GC as a column of text that can be sorted. */
#pragma once

#include "core/session.h"

/* A column is a TmGcField, or one of these. */
enum {
  TM_COLUMN_KIND = TM_GC_N_FIELDS,
  TM_COLUMN_CAUSE,
  TM_COLUMN_MAJOR_CAUSE,
  TM_COLUMN_STALLS,
  TM_COLUMN_PROCESS,
  TM_COLUMN_THREAD,
  TM_COLUMN_TRIGGER,
  TM_COLUMN_COLLECTED,
  TM_COLUMN_FINISHED,
  TM_COLUMN_COMPACTED,
  TM_COLUMN_IMMEDIATE_SWEEP,
  TM_COLUMN_FINALIZERS,
  TM_COLUMN_MARKED,
  TM_N_COLUMNS
};

/* The columns (int) that tell something about this session, the most useful first. */
GArray *tm_columns_of(const TmSession *session);

/* Translated. */
const char *tm_column_title(const TmSession *session, int column);
gboolean tm_column_is_numeric(int column);

/* NULL where the GC has no such field. */
char *tm_column_text(const TmSession *session, int column, guint32 row);

/* Sorts rows (guint32), keeping the order of equals. Those without the field always come last. */
void tm_column_sort(const TmSession *session, int column, gboolean descending, GArray *rows);
