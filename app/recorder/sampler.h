/* Wall-clock sampling of every thread, with no signal. The ticker makes ticks, and the next thread
 * to run Ruby code charges their time to the stacks that they saw.
 *
 * A thread that has not run since its stack was read is parked: it costs nothing more, and is
 * charged for the whole wait when it wakes. */
#pragma once

#include "recorder/threads.h"

void tm_sampler_init(void);

/* Charges the pending ticks. It must come before anything changes a thread's state or fibers.
 * The current thread's frames from `limit` inwards are too new for them; 0 is no limit. */
void tm_sampler_catch_up(TmLevel limit);

/* A stall is timed exactly, and charged to a frame beneath the code that it stopped. */
void tm_sampler_begin_stall(TmRubyThread *thread, uint64_t start);
void tm_sampler_end_stall(TmRubyThread *thread, uint64_t start, uint64_t end);

/* The rest need the lock. */

/* From the ticker, outside any stall. */
void tm_sampler_tick(void);

void tm_sampler_add_thread(TmRubyThread *thread);
void tm_sampler_remove_thread(TmRubyThread *thread);
void tm_sampler_flush(void);

/* For a new process, before its first thread is added. */
void tm_sampler_reset(void);
