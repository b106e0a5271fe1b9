/* The recorder's own thread, unknown to Ruby. It gives the sources their ticks, writes out what is
 * held in memory, and notices when the launcher ends the recording. */
#pragma once

#include <stdbool.h>

/* The thread ends by itself once the recording has. */
bool tm_ticker_start(void);

/* Whether it may still touch anything of the session's. Takes the lock. */
bool tm_ticker_is_there(void);

void tm_ticker_after_fork(void);
