/* The switch between running and waiting time, with the total of each. */
#pragma once

#include "analysis/profile/stack-view.h"

#include <gtk/gtk.h>

/* Signal: "changed" (), when the user has chosen. */
#define TM_TYPE_STATE_BAR (tm_state_bar_get_type())
G_DECLARE_FINAL_TYPE(TmStateBar, tm_state_bar, TM, STATE_BAR, GtkWidget)

/* Forgets what the user chose, for another session. */
void tm_state_bar_reset(TmStateBar *self);

/* Offers what the session can serve. Other requests than before start on all states. */
void tm_state_bar_follow(TmStateBar *self, const TmSession *session,
                         const TmRequestChoice *requests);

TmStateChoice tm_state_bar_get_state(TmStateBar *self);

/* NULL takes the totals away. */
void tm_state_bar_show_totals(TmStateBar *self, const TmStackView *view);

/* Goes over to all states, without a signal, if the view is empty only because it shows running
 * time by default. Returns whether it did. */
gboolean tm_state_bar_widen(TmStateBar *self, const TmStackView *view);
