/* A table of labels or of requests, one of whose columns is a bar of where the time went. Its owner
 * keeps the rows, and is asked for each cell. */
#pragma once

#include "analysis/latency/mean.h"

#include <adwaita.h>

/* Signals: "row-chosen" (guint position) when the user selects just one row, and "row-activated" ()
 * after that, on Enter or a double click. */
#define TM_TYPE_REQUEST_TABLE (tm_request_table_get_type())
G_DECLARE_FINAL_TYPE(TmRequestTable, tm_request_table, TM, REQUEST_TABLE, AdwBin)

typedef enum {
  TM_CELL_FIGURE,
  TM_CELL_NAME, /* takes the spare width */
  TM_CELL_BAR,  /* its text is its tooltip, and what is spoken and copied */
} TmCellLook;

typedef struct {
  const char *title; /* untranslated */
  guint width;       /* in characters */
  TmCellLook look;
} TmRequestColumn;

typedef struct {
  const char *name; /* untranslated, for a screen reader */
  const TmRequestColumn *columns;
  guint n_columns;
  char *(*text)(gpointer owner, guint position, guint column);
  TmRequestMean (*figures)(gpointer owner, guint position);
} TmRequestTableKind;

/* Call once. `kind` must be static. */
void tm_request_table_set_up(TmRequestTable *self, const TmRequestTableKind *kind, gpointer owner);

GtkColumnView *tm_request_table_get_view(TmRequestTable *self);

/* Asks for every cell again. */
void tm_request_table_set_length(TmRequestTable *self, guint length);

/* Selects that row, or none for TM_NONE. With `reveal` it scrolls there; without, it leaves rows
 * that the user has selected together. */
void tm_request_table_select(TmRequestTable *self, guint position, gboolean reveal);
