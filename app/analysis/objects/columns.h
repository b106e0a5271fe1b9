/* The window's table of objects: its cells, its orders and its search. */
#pragma once

#include "analysis/objects/tally.h"

typedef enum {
  TM_OBJECT_COLUMN_NAME,
  TM_OBJECT_COLUMN_CLASS,
  TM_OBJECT_COLUMN_BYTES,
  TM_OBJECT_COLUMN_ERROR,
  TM_OBJECT_COLUMN_SHARE, /* of the bytes of all rows that have more than none */
  TM_OBJECT_COLUMN_OBJECTS,
  TM_OBJECT_COLUMN_OWN_LINE,
  TM_N_OBJECT_COLUMNS,
} TmObjectColumn;

typedef struct {
  TmSession *session;
  TmObjectTally *tally;
  TmObjectMeasure measure;
  TmObjectGrouping grouping;
  double whole; /* bytes that shares are of */
  gboolean has_own_lines;
  char *caption; /* the total, then the tally's notes */
} TmObjectTable;

/* Fails as tm_object_tally_new() does. */
TmObjectTable *tm_object_table_new(TmSession *session, const TmScope *scope,
                                   TmObjectGrouping grouping, TmObjectMeasure measure,
                                   TmProgress *progress, GError **error);
void tm_object_table_free(TmObjectTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmObjectTable, tm_object_table_free)

/* The rows (TmObjectRow, borrowed) that have some of the measure, and whose name or class contains
 * `typed` in any letter case. Names run from A to Z and figures from the largest, unless
 * `reversed`. */
GPtrArray *tm_object_table_list(const TmObjectTable *table, const char *typed, TmObjectColumn order,
                                gboolean reversed);

char *tm_object_table_cell(const TmObjectTable *table, const TmObjectRow *row,
                           TmObjectColumn column);

/* From 0 to 1; 0 for a row that shrank. */
double tm_object_table_share(const TmObjectTable *table, const TmObjectRow *row);

/* The row's whole path and all its measures, a line each. */
char *tm_object_table_explain(const TmObjectTable *table, const TmObjectRow *row);

/* With a sign, if it `is_change`. */
char *tm_format_amount(double value, TmUnit unit, gboolean is_change);
