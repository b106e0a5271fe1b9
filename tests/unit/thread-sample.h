/* Builds threads' states, requests and timed samples for tests. */
#pragma once

#include "profile-sample.h"

/* A stack as for sample_add_stack(), whose innermost frame is in `state`. */
void sample_add_timed(TmSession *session, guint32 thread, const char *stack, TmThreadState state,
                      TmInterval times, guint32 request);

/* `shares` are by TmThreadState, and add up to 1. */
void sample_add_states(TmSession *session, guint32 thread, TmInterval times, TmStateTimes shares);

/* A web request, with the next id. Adding moves the rows. */
TmRequestSlice *sample_add_request(TmSession *session, guint32 thread, const char *label,
                                   TmInterval times, guint32 parent);
