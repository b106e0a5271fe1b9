/* The recorder's life in one process. */
#pragma once

#include "recorder/base/recorder.h"

/* Writes out all that is held in memory. Needs the lock. */
void tm_recorder_flush(void);

/* Ends the recording, if it cannot go on, or if the launcher asked for that and no source has put
 * it off. Needs the lock. */
void tm_recorder_end_if_asked(bool is_put_off);

/* The process is about to be replaced or to vanish: write its last figures. An exec can fail, and
 * tm_recorder_carry_on() then takes that back. */
void tm_recorder_sign_off(void);
void tm_recorder_carry_on(void);

/* The same for an end that may not come. It lapses within about a second. */
void tm_recorder_sign_off_in_case(void);

/* Ruby has run the last of the program. Runs Ruby code. */
void tm_recorder_finish(void);
