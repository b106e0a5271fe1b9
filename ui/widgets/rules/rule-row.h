/* One collector or filter, edited in place. It stands at the same position as its rule. */
#pragma once

#include "settings/rule.h"
#include "ui/widgets/workspace.h"

#define TM_TYPE_RULE_ROW (tm_rule_row_get_type())
G_DECLARE_FINAL_TYPE(TmRuleRow, tm_rule_row, TM, RULE_ROW, GtkListBoxRow)

/* Keep each column as wide as its title. */
typedef struct {
  GtkSizeGroup *enabled, *choice, *result;
} TmRuleColumns;

GtkWidget *tm_rule_row_new(TmWorkspace *workspace, TmSetupPages page, guint id,
                           const TmRuleColumns *columns);
guint tm_rule_row_get_id(TmRuleRow *self);

/* Shows what the settings and the open session now say. */
void tm_rule_row_refresh(TmRuleRow *self);
void tm_rule_row_select_alone(TmRuleRow *self);
void tm_rule_row_start_typing(TmRuleRow *self);
