/* A table of names, figures and bars. Its owner keeps the rows, and is asked for each cell. */
#pragma once

#include "chart/painter.h"

#include <adwaita.h>

/* Signals: "row-chosen" (guint position) when the user selects just one row, "row-activated" ()
 * after that, on Enter or a double click, "branch-toggled" (guint position), and "order-changed"
 * (). */
#define TM_TYPE_FIGURE_TABLE (tm_figure_table_get_type())
G_DECLARE_FINAL_TYPE(TmFigureTable, tm_figure_table, TM, FIGURE_TABLE, AdwBin)

typedef enum {
  TM_CELL_FIGURE,
  TM_CELL_NAME,   /* takes the spare width */
  TM_CELL_BRANCH, /* a name that is indented, and opens by its arrow or with the arrow keys */
  TM_CELL_WORDS,  /* shortened to its width */
  TM_CELL_BAR,    /* its text is its tooltip, and what is spoken and copied */
} TmCellLook;

typedef struct {
  const char *title; /* untranslated */
  guint width;       /* in characters */
  TmCellLook look;
} TmFigureColumn;

typedef struct {
  guint depth;
  gboolean can_open, is_open;
} TmBranch;

typedef struct {
  const char *name; /* untranslated, for a screen reader */
  const TmFigureColumn *columns;
  guint n_columns;
  char *(*text)(gpointer owner, guint position, guint column);
  void (*paint_bar)(gpointer owner, guint position, TmPainter *painter, TmRect area);
  char *(*explain)(gpointer owner, guint position);   /* the first cell's tooltip; may be NULL */
  TmBranch (*branch)(gpointer owner, guint position); /* for a first column of TM_CELL_BRANCH */
} TmFigureTableKind;

/* Call once. `kind` must be static. */
void tm_figure_table_set_up(TmFigureTable *self, const TmFigureTableKind *kind, gpointer owner);

GtkColumnView *tm_figure_table_get_view(TmFigureTable *self);

/* The rows' menu, to which the owner may add. */
GMenu *tm_figure_table_get_menu(TmFigureTable *self);

/* Makes the headings sort, starting with that column, and gives `button` a menu that does too. */
void tm_figure_table_offer_order(TmFigureTable *self, guint column, GtkMenuButton *button);

/* The first selected row, or TM_NONE. */
guint tm_figure_table_get_selected(TmFigureTable *self);

/* Asks for every cell again. */
void tm_figure_table_set_length(TmFigureTable *self, guint length);

/* Selects that row, or none for TM_NONE. With `reveal` it scrolls there; without, it leaves rows
 * that the user has selected together. */
void tm_figure_table_select(TmFigureTable *self, guint position, gboolean reveal);
