/* One run of the program under some settings. */
#pragma once

#include "core/session.h"
#include "launch/recording.h"

/* Blocks, keeps the program's output to itself, and leaves no file but the launch's output. Fails
 * if the program does, or if one of `settings` ("NAME=value") reached no Ruby. */
TmSession *tm_trial_run(const TmLaunch *launch, const GPtrArray *settings,
                        GCancellable *cancellable, GError **error);
