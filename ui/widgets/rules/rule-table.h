/* The table of collectors or filters, with its buttons. */
#pragma once

#include "ui/widgets/workspace.h"

#define TM_TYPE_RULE_TABLE (tm_rule_table_get_type())
G_DECLARE_FINAL_TYPE(TmRuleTable, tm_rule_table, TM, RULE_TABLE, GtkBox)

/* Call once. `page` is TM_SETUP_COLLECTORS or TM_SETUP_FILTERS. */
void tm_rule_table_bind(TmRuleTable *self, TmWorkspace *workspace, TmSetupPages page);

/* Copies names from tm_list_label_collectors(), or NULL, to offer while one is typed. */
void tm_rule_table_suggest_labels(TmRuleTable *self, GStrv names);
