/* A heap's holders, paths, classes or lines, as a table whose lines open. */
#pragma once

#include "analysis/holders/heap-lines.h"

#include <adwaita.h>

/* Signal: "selection-changed" (). It uses the actions "holders.source" and "holders.copy-path" of
 * a widget around it. */
#define TM_TYPE_HEAP_LIST (tm_heap_list_get_type())
G_DECLARE_FINAL_TYPE(TmHeapList, tm_heap_list, TM, HEAP_LIST, AdwBin)

void tm_heap_list_offer_order(TmHeapList *self, GtkMenuButton *button);

/* `ranking` may be NULL, and is borrowed until the next call. Returns how many lines are listed.
 * Those that are open or selected stay so. */
guint tm_heap_list_show(TmHeapList *self, const TmHeapRanking *ranking, TmHeapGrouping grouping,
                        const char *typed);

/* Forgets which lines are open and selected. */
void tm_heap_list_reset(TmHeapList *self);

/* Or NULL. */
const TmHeapLine *tm_heap_list_get_selected(TmHeapList *self);
