/* Time divided among a thread's states, and the states' names. */
#pragma once

#include "format/states.h"

#include <glib.h>

/* Seconds by TmThreadState. They add up to the stretch that they describe: what the source could
 * not place is TM_THREAD_UNKNOWN, and what it could not split is TM_THREAD_WAITING. */
typedef struct {
  float seconds[TM_N_THREAD_STATES];
} TmStateTimes;

/* As in JSON; indexed by TmThreadState. */
extern const char *const TM_THREAD_STATE_IDS[TM_N_THREAD_STATES];

/* Translated, as a column's or a legend's title. */
const char *tm_thread_state_title(TmThreadState state);
