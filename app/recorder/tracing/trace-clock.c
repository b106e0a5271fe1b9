#include "recorder/tracing/trace-clock.h"

#ifdef __x86_64__
#include <cpuid.h>
#endif

bool tm_trace_has_cycle_counter;
static uint64_t first_ticks, first_ns;

void tm_trace_clock_start(void)
{
#ifdef __x86_64__
  /* Only a counter that runs at one rate in every power state is a clock. */
  unsigned eax, ebx, ecx, edx;
  tm_trace_has_cycle_counter = __get_cpuid(0x80000007, &eax, &ebx, &ecx, &edx) && (edx & 1 << 8);
#endif
  first_ticks = tm_trace_ticks();
  first_ns = tm_monotonic_ns();
}

double tm_trace_tick_ns(void)
{
  return (double)(tm_monotonic_ns() - first_ns + 1) / (double)(tm_trace_ticks() - first_ticks + 1);
}
