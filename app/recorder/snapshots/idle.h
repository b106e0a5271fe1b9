/* A program whose threads are all blocked runs no job, and cannot be woken without its noticing.
 * But its heap is at rest, so the ticker can fork, and the child go on as the main thread. */
#pragma once

#include "recorder/snapshots/child.h"

/* Call on the process's main thread. */
void tm_idle_note_main_thread(void);

/* These need the lock. Whether no Ruby thread has run since this was last asked. */
bool tm_idle_has_been_still(void);

/* False unless every Ruby thread is blocked in a system call of the program's. */
bool tm_idle_find_stand_in(TmStandIn *thread);
