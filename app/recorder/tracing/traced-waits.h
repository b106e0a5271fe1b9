/* The part of the time between two of a thread's calls or returns that it spent waiting. The tracer
 * keeps that apart from the method's running time. All but the first need the lock. */
#pragma once

#include "recorder/base/threads.h"

void tm_traced_waits_prepare(void);

/* For the current thread, whose node has had the last `span` nanoseconds. Gives that node the waits
 * since the last call, as far as they fit, and returns their sum. */
uint64_t tm_traced_waits_charge(TmRubyThread *thread, uint64_t span);

/* Writes what was charged, as COUNTS. The nodes must have been written. */
void tm_traced_waits_flush(void);

/* Writes a `span` that has not been charged yet, as RUNNING. */
void tm_traced_waits_write_open(TmRubyThread *thread, TmNodeId node, uint64_t span);

void tm_traced_waits_forget(void);
