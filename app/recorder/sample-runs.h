/* Writes each thread's time as runs: stretches that one stack was seen for. A stall is a run of its
 * own, at its true time, and the sampled runs go around it. All of these need the lock. */
#pragma once

#include "recorder/threads.h"

/* Gives the part of [start, end] that the thread has not accounted for to `node`; 0 for none. */
void tm_runs_charge(TmRubyThread *thread, TmNodeId node, uint64_t start, uint64_t end);
void tm_runs_add_stall(TmRubyThread *thread, TmNodeId node, uint64_t start, uint64_t end);

/* No time before this will be charged to a thread that has run. */
void tm_runs_forget_stalls_before(uint64_t time);

void tm_runs_flush(TmRubyThread *thread);
