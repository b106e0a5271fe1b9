/* The columns of the GCs table: their headings, text and the choice of order. */
#pragma once

#include <gtk/gtk.h>

#include "analysis/gc-columns.h"

/* The GCs that the table shows, in its order. */
typedef struct {
  TmSession *session;
  GArray *rows;    /* guint32 */
  GArray *columns; /* int, as from tm_columns_of() */
} TmGcListing;

typedef struct {
  GtkColumnView *header;           /* has one row, of rulers */
  GtkWidget *rulers[TM_N_COLUMNS]; /* empty cells, which show where GTK has put each column; weak */
  const TmGcListing *listing;      /* borrowed; may be NULL */
  GMenu *sort_menu;
  GSimpleActionGroup *sort_actions;
  int sort_column; /* -1 for the order of time */
  gboolean descending;
} TmTableColumns;

/* The order is up to date by the time of any later handler of the header's sorter's "changed". */
TmTableColumns *tm_table_columns_new(GtkColumnView *header);
void tm_table_columns_free(TmTableColumns *columns);

/* Changes the columns if the listing needs others. */
void tm_table_columns_show(TmTableColumns *columns, const TmGcListing *listing);

/* NULL where there is no such row, or it lacks the field. */
char *tm_table_columns_text(const TmTableColumns *columns, int column, guint position);

/* A TmCellText, for a TmTableColumns. */
char *tm_table_columns_text_to_copy(gpointer item, GtkColumnViewColumn *column, gpointer columns);

/* The least that all take together. */
int tm_table_columns_width(const TmTableColumns *columns);
