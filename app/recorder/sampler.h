/* Wall-clock sampling of every thread. No signal is used: the ticker marks a sample as due, and
 * the next thread to run Ruby code reads all the stacks. A sample weighs the time since the last,
 * so a long C call or a sleep gets its true share. */
#pragma once

#include "recorder/threads.h"

/* From the ticker, with the lock. Returns whether a sample is now due. */
bool tm_sampler_tick(void);
bool tm_sampler_is_due(void);

/* Takes the sample if one is due. Frames of `entering` from `level` inwards are too new for it. */
void tm_sampler_catch_up(const TmThread *entering, TmLevel level);

/* A stall is timed exactly, and charged to a frame beneath the code that it stopped. */
void tm_sampler_begin_stall(TmThread *thread);
void tm_sampler_end_stall(TmThread *thread, uint64_t duration);

/* These need the lock. */
void tm_sampler_flush_thread(TmThread *thread);
void tm_sampler_flush(void);
