/* What a table's buttons and keys do to the settings. Each touches only rows that are shown, and
 * all but the first and the last can be undone. */
#pragma once

#include "ui/widgets/rules/rule-list.h"

typedef enum {
  TM_MOVE_TO_TOP,
  TM_MOVE_UP,
  TM_MOVE_DOWN,
  TM_MOVE_TO_BOTTOM,
} TmMove;

void tm_rules_add(TmRuleList *list, const TmRuleContext *context);
/* `indexes` is as the list gives them. */
void tm_rules_remove(TmRuleList *list, const TmRuleContext *context, const GArray *indexes);
void tm_rules_enable_shown(TmRuleList *list, const TmRuleContext *context, gboolean enabled);
/* As tm_rule_move(). */
void tm_rules_move(TmRuleList *list, const TmRuleContext *context, const GArray *indexes,
                   guint before);
/* Up and down are past the next row that is shown. */
void tm_rules_move_selected(TmRuleList *list, const TmRuleContext *context, TmMove move);
void tm_rules_copy_selected(TmRuleList *list, const TmRuleContext *context);
