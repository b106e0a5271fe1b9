/* Private to the table of figures: its cells, and what they know of it. */
#pragma once

#include "ui/widgets/figure-table.h"
#include "ui/widgets/position-model.h"

struct _TmFigureTable {
  AdwBin parent_instance;
  GtkColumnView *view;
  TmPositionModel *positions; /* the selection owns it */
  GtkSelectionModel *selection;
  GMenu *menu; /* its popover owns it */
  const TmFigureTableKind *kind;
  gpointer owner;
  guint length;
  guint wanted;     /* the row to select once the list has it */
  gboolean reveal;  /* and whether to scroll there */
  gboolean syncing; /* the selection is being set, not used */
};

/* With the factory of its cells. */
GtkColumnViewColumn *tm_figure_column_new(TmFigureTable *self, guint index);

/* A TmCellText. */
char *tm_figure_text_to_copy(gpointer item, GtkColumnViewColumn *column, gpointer self);

/* For these two, `position` may be past the last row. */
TmBranch tm_figure_branch_at(TmFigureTable *self, guint position);
void tm_figure_toggle(TmFigureTable *self, guint position);
