/* One collector or filter in the list. It is an empty shell until it is filled with its editor,
 * which costs far more to make, lay out and draw. A row that gets the focus fills itself. */
#pragma once

#include "ui/widgets/rules/rule-editor.h"

enum {
  TM_RULE_ROW_HEIGHT = 43 /* pixels, of one that has no note */
};

#define TM_TYPE_RULE_ROW (tm_rule_row_get_type())
G_DECLARE_FINAL_TYPE(TmRuleRow, tm_rule_row, TM, RULE_ROW, GtkListBoxRow)

/* It keeps itself in the set `filled` while it has an editor. */
TmRuleRow *tm_rule_row_new(const TmRuleContext *context, guint id, GHashTable *filled);
guint tm_rule_row_get_id(TmRuleRow *self);

/* Where its rule is in the settings. */
guint tm_rule_row_get_index(TmRuleRow *self);
void tm_rule_row_set_index(TmRuleRow *self, guint index);

TmRuleEditor *tm_rule_row_fill(TmRuleRow *self);
/* It keeps its height. */
void tm_rule_row_empty(TmRuleRow *self);

gboolean tm_rule_row_holds_focus(TmRuleRow *self);
void tm_rule_row_select_alone(TmRuleRow *self);
void tm_rule_row_start_typing(TmRuleRow *self);
