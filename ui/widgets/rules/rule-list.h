/* The scrolling rows of a table, kept in step with the settings. Only those in or near sight are
 * filled, so that typing and scrolling cost the same however many there are. */
#pragma once

#include "ui/widgets/rules/rule-row.h"

/* Signal: "changed" (), when the rows, their selection or the context's `is_narrow` have. */
#define TM_TYPE_RULE_LIST (tm_rule_list_get_type())
G_DECLARE_FINAL_TYPE(TmRuleList, tm_rule_list, TM, RULE_LIST, GtkWidget)

/* Call once. `harmless` gets the focus when no row is left to take it. */
void tm_rule_list_bind(TmRuleList *self, TmRuleContext *context, GtkWidget *harmless);
GtkListBox *tm_rule_list_get_box(TmRuleList *self);

/* Hides the rows that do not contain the text. A row is never hidden while it has the focus. */
void tm_rule_list_search(TmRuleList *self, const char *text);
gboolean tm_rule_list_is_searching(TmRuleList *self);

/* Indexes (guint) into the settings, ascending. A hidden row is never selected. */
GArray *tm_rule_list_get_shown(TmRuleList *self);
GArray *tm_rule_list_get_selected(TmRuleList *self);

/* NULL if there is none. */
TmRuleRow *tm_rule_list_find(TmRuleList *self, guint id);
/* Focuses the first shown row from `index` on, or else the last; NULL if none is shown. */
TmRuleRow *tm_rule_list_focus_near(TmRuleList *self, guint index);
/* Scrolls to the row, once it has been laid out. */
void tm_rule_list_reveal(TmRuleList *self, guint id);
void tm_rule_list_suggest_again(TmRuleList *self);
