/* The menu of the open session's labels, each of which can become all that is collected. */
#pragma once

#include "ui/widgets/rules/rule-table.h"

#define TM_TYPE_LABEL_MENU (tm_label_menu_get_type())
G_DECLARE_FINAL_TYPE(TmLabelMenu, tm_label_menu, TM, LABEL_MENU, AdwBin)

/* It shows nothing without labels. It also hands them to `table`, to suggest as names. */
void tm_label_menu_bind(TmLabelMenu *self, TmWorkspace *workspace, TmRuleTable *table);
