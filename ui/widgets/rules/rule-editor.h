/* The controls in one row, which edit its collector or filter in place. */
#pragma once

#include "ui/widgets/rules/rule-context.h"

#define TM_TYPE_RULE_EDITOR (tm_rule_editor_get_type())
G_DECLARE_FINAL_TYPE(TmRuleEditor, tm_rule_editor, TM, RULE_EDITOR, GtkGrid)

/* It hands the focus to its parent when an edit ends. */
TmRuleEditor *tm_rule_editor_new(const TmRuleContext *context, guint id);

/* Shows what the settings and the open session now say. `index` is where its rule is. */
void tm_rule_editor_refresh(TmRuleEditor *self, guint index);
void tm_rule_editor_start_typing(TmRuleEditor *self);
/* For when more names have become known. */
void tm_rule_editor_suggest_again(TmRuleEditor *self);
GtkWidget *tm_rule_editor_get_handle(TmRuleEditor *self);
