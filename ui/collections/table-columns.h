/* The columns of the collections table: their cells, headings and the choice of order. */
#pragma once

#include <gtk/gtk.h>

#include "core/session.h"

/* The collections that the table shows, in its order. */
typedef struct {
  TmSession *session;
  GArray *rows;    /* guint32 */
  GArray *columns; /* int, as from tm_columns_of() */
} TmListing;

typedef struct {
  GtkColumnView *view;
  const TmListing *listing; /* borrowed; may be NULL */
  GHashTable *cells;        /* the GtkListItems that are bound */
  GHashTable *outdated;     /* those of them that `idle` has yet to fill */
  guint idle;
  GMenu *sort_menu;
  GSimpleActionGroup *sort_actions;
  int sort_column; /* -1 for the order of time */
  gboolean descending;
} TmTableColumns;

/* The order is up to date by the time of any later handler of the view's sorter's "changed". */
TmTableColumns *tm_table_columns_new(GtkColumnView *view);
void tm_table_columns_free(TmTableColumns *columns);

/* Whether the view has the columns that a listing needs. */
gboolean tm_table_columns_fit(TmTableColumns *columns, const TmListing *listing);

/* Updates every cell, and the columns if they do not fit. */
void tm_table_columns_show(TmTableColumns *columns, const TmListing *listing);
