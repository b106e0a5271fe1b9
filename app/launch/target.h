/* A running program that we record, but did not start. */
#pragma once

#include "launch/capture.h"

typedef struct TmTarget TmTarget;

/* Fails if the process cannot be recorded. Touches nothing. */
TmTarget *tm_target_open(GPid pid, GError **error);
void tm_target_free(TmTarget *target);

/* Sets the command and the working folder, which stay the target's. */
void tm_target_describe(const TmTarget *target, TmLaunch *launch);

/* Has its processes join the session, and returns how many have, or 0 with an error. Those that are
 * left out are told of, and noted in the session. Blocks. */
guint tm_target_wake(TmTarget *target, const TmCapture *capture, TmTell *tell, gpointer data,
                     GError **error);

/* Makes tm_target_wake() give up. Any thread may call it. */
void tm_target_cancel(TmTarget *target);

/* Before the session's end: no more processes join it. */
void tm_target_release(TmTarget *target);

gboolean tm_target_has_ended(const TmTarget *target);
