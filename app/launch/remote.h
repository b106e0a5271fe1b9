/* The launcher's answers to launch/control/client.h. */
#pragma once

#include "launch/series.h"

typedef struct TmRemote TmRemote;

/* `series` and `launch` must outlive it. `tell` gets what the launcher's own user should know. */
TmRemote *tm_remote_open(TmSeries *series, const TmLaunch *launch, GPid program, TmTell *tell,
                         gpointer data);

/* After tm_series_close(). Waits for the requests in hand. */
void tm_remote_close(TmRemote *remote);
