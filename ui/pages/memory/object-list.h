/* Objects by line, class, gem or label, as a table that sorts. */
#pragma once

#include "analysis/objects/columns.h"

#include <adwaita.h>

/* Signals: "selection-changed" (), and "line-activated" () on Enter or a double click. Its menu
 * uses the actions "objects.source" and "objects.own-source" of a widget around it. */
#define TM_TYPE_OBJECT_LIST (tm_object_list_get_type())
G_DECLARE_FINAL_TYPE(TmObjectList, tm_object_list, TM, OBJECT_LIST, AdwBin)

void tm_object_list_offer_order(TmObjectList *self, GtkMenuButton *button);

/* `table` may be NULL, and is borrowed until the next call has returned. Returns how many rows are
 * listed. The selected row stays so, if it is among them. */
guint tm_object_list_show(TmObjectList *self, const TmObjectTable *table, const char *typed);

/* Or NULL. */
const TmObjectRow *tm_object_list_get_selected(TmObjectList *self);
