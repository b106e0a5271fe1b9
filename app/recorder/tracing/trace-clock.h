/* The cheapest clock there is, for a hook that runs at every call. */
#pragma once

#include "format/spool.h"

#ifdef __x86_64__
#include <x86intrin.h>
#endif

extern bool tm_trace_has_cycle_counter;

void tm_trace_clock_start(void);

static inline uint64_t tm_trace_ticks(void)
{
#ifdef __x86_64__
  if (tm_trace_has_cycle_counter)
    return __rdtsc();
#endif
  return tm_monotonic_ns();
}

/* The length of a tick, as measured so far. */
double tm_trace_tick_ns(void);
