/* Lets a row be dragged by its handle to another place in the list. */
#pragma once

#include "ui/widgets/rules/rule-list.h"

void tm_rule_drag_attach(TmRuleList *list, const TmRuleContext *context);
