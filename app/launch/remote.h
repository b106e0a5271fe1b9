/* The launcher's answers to launch/control/client.h. */
#pragma once

#include "launch/sequence.h"

typedef struct TmRemote TmRemote;

/* `sequence` and `launch` must outlive it. `tell` gets what the launcher's own user should know. */
TmRemote *tm_remote_open(TmSequence *sequence, const TmLaunch *launch, GPid program, TmTell *tell,
                         gpointer data);

/* After tm_sequence_close(). Waits for the requests in hand. */
void tm_remote_close(TmRemote *remote);
