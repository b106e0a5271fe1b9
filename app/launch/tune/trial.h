/* One run of the program under some settings. */
#pragma once

#include "core/session.h"
#include "launch/tune/server.h"

typedef struct {
  const TmLaunch *launch;
  const TmServerCommands *server;
  const GPtrArray *settings; /* "NAME=value"; may be NULL */
} TmTrial;

/* Blocks, keeps the program's output to itself, and leaves no file but the launch's output. Fails
 * if the program does, or if one of the settings reached no Ruby. `measured` gets the time that
 * counts, which is TM_ALL_TIME unless the program is a server. */
TmSession *tm_trial_run(const TmTrial *trial, TmInterval *measured, GCancellable *cancellable,
                        GError **error);
