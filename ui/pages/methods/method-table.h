/* A table or tree of methods. It sorts and searches on a worker. */
#pragma once

#include "analysis/profile/listing.h"
#include "ui/pages/methods/search-bar.h"
#include "ui/widgets/workspace.h"

/* Signals, each with a method's index in the session of the profile last given:
 *   "method-selected" (guint), "method-activated" (guint)
 * and "matches-changed" () and "sorted" (). A new search selects its first match. */
#define TM_TYPE_METHOD_TABLE (tm_method_table_get_type())
G_DECLARE_FINAL_TYPE(TmMethodTable, tm_method_table, TM, METHOD_TABLE, GtkWidget)

/* Once, before any other use. `title` is the table's accessible name. */
void tm_method_table_set_up(TmMethodTable *self, TmWorkspace *workspace, TmListKind kind,
                            const char *title);

/* As in TmListQuery. A `profile` of NULL empties the table but keeps its folds and selection. */
void tm_method_table_show(TmMethodTable *self, TmProfile *profile, guint32 row, const char *search);
/* Empties it and forgets those too. */
void tm_method_table_reset(TmMethodTable *self);

TmMatches tm_method_table_get_matches(TmMethodTable *self);
/* Selects and shows the next match, or with a `step` of -1 the previous. */
void tm_method_table_step(TmMethodTable *self, int step);

void tm_method_table_scroll_to_top(TmMethodTable *self);
TmMeasure tm_method_table_get_order(TmMethodTable *self);

/* Selects and shows the top-level line of that method, now or once it is listed. */
void tm_method_table_select(TmMethodTable *self, const TmMethod *method);
