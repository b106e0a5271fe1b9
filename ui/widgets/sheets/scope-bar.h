/* Says which process and GCs a page covers, and lets the user widen that. */
#pragma once

#include "ui/widgets/workspace.h"

#define TM_TYPE_SCOPE_BAR (tm_scope_bar_get_type())
G_DECLARE_FINAL_TYPE(TmScopeBar, tm_scope_bar, TM, SCOPE_BAR, GtkBox)

/* `by_process` is whether the page follows the choice of a process. */
void tm_scope_bar_follow(TmScopeBar *self, TmWorkspace *workspace, gboolean by_process);

/* For a page on which it is requests that may be uncollected. */
void tm_scope_bar_speak_of_requests(TmScopeBar *self);

/* Offers to include uncollected GCs, unless there are none. */
void tm_scope_bar_set_has_uncollected(TmScopeBar *self, gboolean has_uncollected);
