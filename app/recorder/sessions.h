/* Sets up a session in this process, and takes it down again. */
#pragma once

#include "recorder/base/ruby-api.h"

typedef enum {
  TM_ARRIVAL_WITH_PROGRAM, /* for the whole of its life, as a rule */
  TM_ARRIVAL_ON_STANDBY,   /* also as it starts, but it is meant to outlast the session */
  TM_ARRIVAL_LATE,
} TmArrival;

/* `ruby_half` has the method `install`, which returns nil or why it failed. */
void tm_sessions_prepare(VALUE ruby_half);

/* Whether the current thread may call the rest, from the job. */
bool tm_sessions_may_change(void);

/* Does nothing if that session is over or out of reach. Any other refusal is noted in its folder.
 * `pass` may be NULL. */
void tm_session_begin(const char *folder, const char *pass, TmArrival arrival);

/* Writes the last figures of a program that runs on. */
void tm_session_conclude(void);

/* If one has ended and its ticker has gone: leaves the program as it was before. */
void tm_session_clear_away(void);
