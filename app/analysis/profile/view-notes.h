/* The sentences that a reader of a stack view's figures needs. */
#pragma once

#include "analysis/profile/wording.h"

/* Adds them to the notes of a view that is otherwise finished. */
void tm_stack_view_add_notes(TmStackView *view, gboolean has_filters);

/* "IssuesController#show", or NULL if the session has no such method. */
const char *tm_method_focus_name(const TmMethodFocus *focus, const TmSession *session);

/* "Focused on A#m, which is 5.2% of the whole."; NULL without a focus. */
char *tm_describe_focus(const TmStackView *view, TmValueFormatter format);

/* The share of the unfocused figures that is left after that focus; NAN if there are none. */
double tm_stack_view_focus_share(const TmStackView *view, guint focus);
