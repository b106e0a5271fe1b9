/* The GCs in the selected range, with a column for each field. */
#pragma once

#include "ui/widgets/workspace.h"

/* Emits "row-activated" () once the activated row is the workspace's chosen GC. */
#define TM_TYPE_COLLECTION_TABLE (tm_collection_table_get_type())
G_DECLARE_FINAL_TYPE(TmCollectionTable, tm_collection_table, TM, COLLECTION_TABLE, AdwBin)

void tm_collection_table_set_workspace(TmCollectionTable *self, TmWorkspace *workspace);

/* Copies the selected rows, or all if none is. */
void tm_collection_table_copy(TmCollectionTable *self);

/* Sorting for the keyboard, which cannot reach the column headings. Returns the menu, and gives
 * `owner` its actions. */
GMenuModel *tm_collection_table_add_sort_menu(TmCollectionTable *self, GtkWidget *owner);
