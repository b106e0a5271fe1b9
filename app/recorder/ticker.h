/* The recorder's own thread, unknown to Ruby. It gives the sources their ticks, writes out what is
 * held in memory, and notices when the launcher ends the recording. */
#pragma once

#include <stdbool.h>

/* The thread ends by itself once the recording has. */
bool tm_ticker_start(void);
