/* The recorder's life in one process. */
#pragma once

#include "recorder/base/recorder.h"

/* Once in a process, after the sources. */
bool tm_recorder_prepare(void);

/* The session has begun: starts the recorder's own threads. */
void tm_recorder_get_going(bool program_runs_on);

/* Whether the launcher has ended the session, or is needed and has died. */
bool tm_recorder_is_unwanted(void);

/* Whether a program that runs on is writing its last figures, which is no time of its own. */
bool tm_recorder_is_concluding(void);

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

/* Both end the recording with its last figures, and run Ruby code. The second is for when Ruby has
 * run the last of the program. */
void tm_recorder_write_end(void);
void tm_recorder_finish(void);
bool tm_recorder_has_finished(void);
