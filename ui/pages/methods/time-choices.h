/* The rows that choose whose time the page shows: the state, and the requests. Beneath them it
 * says which requests are chosen, who held the GVL, or where the rest of the time is. */
#pragma once

#include "analysis/profile/stack-view.h"
#include "ui/widgets/workspace.h"

/* Signal: "changed" (), when the user has chosen a state. */
#define TM_TYPE_TIME_CHOICES (tm_time_choices_get_type())
G_DECLARE_FINAL_TYPE(TmTimeChoices, tm_time_choices, TM, TIME_CHOICES, GtkBox)

void tm_time_choices_set_up(TmTimeChoices *self, TmWorkspace *workspace);

/* Catches up with the workspace, which must have a session. Call it before making a view. */
void tm_time_choices_follow(TmTimeChoices *self);

TmStateChoice tm_time_choices_get_state(TmTimeChoices *self);

/* Either may be NULL. `holders` is from tm_describe_view_holders(). */
void tm_time_choices_show(TmTimeChoices *self, const TmStackView *view, const char *holders);

/* As tm_state_bar_widen(). */
gboolean tm_time_choices_widen(TmTimeChoices *self, const TmStackView *view);
