/* The recorder's own thread, unknown to Ruby. It paces the sampler, writes out what is held in
 * memory, and notices when the launcher ends the recording. */
#pragma once

#include "recorder/vm.h"

void tm_ticker_init(void);

/* The thread ends by itself once the recording has. */
bool tm_ticker_start(void);

/* Has Ruby run tm_recorder_job() soon. Safe from any thread, and straight after a fork. */
void tm_ticker_request_job(void);

/* The request goes to `context`, if there is one. Needs the lock, and before Ruby 3.3 is for the
 * ticker only. */
void tm_ticker_request_job_of(const TmContext *context);
