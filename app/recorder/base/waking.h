/* Has a program run the recorder's job even if it is idle. The main thread is woken as another
 * thread would do it, through the function that it left for that. Ruby then finds that nothing has
 * happened, and waits on. No signal handler of the program's runs. */
#pragma once

#include <stdbool.h>

/* Gives up the GVL for a moment. */
void tm_waking_prepare(void);

/* Requests the job, and if it `insists`, wakes the main thread. Call without the lock, on a thread
 * that shares the program's descriptors: Ruby may write to one. */
void tm_wake_program(bool insists);

/* A pause before the next try, which is the longer the more there have been. */
void tm_waking_rest(unsigned n_tries);

/* Ruby is shutting down, and must be left alone. */
void tm_waking_end(void);

/* Around a fork, outside the recorder's lock. */
void tm_waking_hold(void);
void tm_waking_release(void);
