/* The recorder's own thread, unknown to Ruby. It paces the sampler, writes out what is held in
 * memory, and notices when the launcher ends the recording. */
#pragma once

#include <stdbool.h>

void tm_ticker_init(void);

/* The thread ends by itself once the recording has. */
bool tm_ticker_start(void);
