#include "recorder/base/source.h"

/* Ractors come first, to mend the hooks that the rest rely on. Allocations come before GC, which
 * looks at the hooks that there are. Slots and probes take their times from resident memory. */
#define SOURCES(ROW) \
  ROW(ractors)       \
  ROW(states)        \
  ROW(frameworks)    \
  ROW(collectors)    \
  ROW(sampler)       \
  ROW(tracer)        \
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
