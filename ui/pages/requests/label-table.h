/* The table of labels, with its search, its orders and its legend. */
#pragma once

#include "analysis/latency/groups.h"

#include <gtk/gtk.h>

/* Signals: "label-chosen" (const TmRequestGroup *), and "label-activated" () on Enter or a double
 * click. */
#define TM_TYPE_LABEL_TABLE (tm_label_table_get_type())
G_DECLARE_FINAL_TYPE(TmLabelTable, tm_label_table, TM, LABEL_TABLE, GtkBox)

/* Both are borrowed until the next call, and may be NULL. */
void tm_label_table_show(TmLabelTable *self, const TmRequestGroups *groups,
                         const TmRequestGroup *chosen);

void tm_label_table_end_search(TmLabelTable *self);
void tm_label_table_focus(TmLabelTable *self);
