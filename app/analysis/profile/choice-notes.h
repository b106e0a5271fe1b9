/* What a view's choice of state and of requests leaves, in words. */
#pragma once

#include "analysis/profile/wording.h"

/* "The slowest 10.0% of A#m"; NULL if no choice is made. For one request it takes linear time. */
char *tm_describe_request_choice(const TmSession *session, const TmRequestChoice *choice,
                                 TmValueFormatter format);

/* A sentence with that and how many requests it is; NULL unless the view has some chosen. */
char *tm_describe_chosen_requests(const TmStackView *view, TmValueFormatter format);

/* What time a choice shows, as a sentence. */
const char *tm_describe_state_choice(TmStateChoice choice);

/* How the time divides; NULL unless the view shows all states, and waits are much of it. */
char *tm_describe_state_totals(const TmStackView *view, TmValueFormatter format);

/* Where the time is; NULL unless nearly all of it is in a state that the view does not show. */
char *tm_describe_unshown_state(const TmStackView *view, TmValueFormatter format);

/* Who held the GVL. `text` becomes NULL unless waits for it are much of what the view shows.
 * Fails only when cancelled. */
gboolean tm_describe_view_holders(const TmStackView *view, TmValueFormatter format, char **text,
                                  TmProgress *progress, GError **error);
