#include "recorder/base/source.h"

/* Ractors come first, to mend the hooks that the rest rely on. Allocations come before GC, which
 * looks at the hooks that there are. Slots and probes take their times from resident memory. Code
 * and running calls come after the sources that hook methods. */
#define SOURCES(ROW) \
  ROW(ractors)       \
  ROW(exits)         \
  ROW(states)        \
  ROW(frameworks)    \
  ROW(collectors)    \
  ROW(sampler)       \
  ROW(tracer)        \
  ROW(code)          \
  ROW(running_calls) \
  ROW(objects)       \
  ROW(allocations)   \
  ROW(gc)            \
  ROW(heap)          \
  ROW(finalizers)    \
  ROW(heap_layout)   \
  ROW(resident)      \
  ROW(slots)         \
  ROW(probes)        \
  ROW(snapshots)

#define DECLARE(name) extern const TmSource tm_##name##_source;
#define ADDRESS(name) &tm_##name##_source,

SOURCES(DECLARE)

const TmSource *const TM_SOURCES[] = {SOURCES(ADDRESS)};
const size_t TM_N_SOURCES = sizeof TM_SOURCES / sizeof *TM_SOURCES;
