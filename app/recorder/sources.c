#include "recorder/base/source.h"

/* Ractors come first, to mend the hooks that the rest rely on. Allocations come before GC, which
 * looks at the hooks that there are. */
#define SOURCES(ROW) \
  ROW(ractors)       \
  ROW(states)        \
  ROW(frameworks)    \
  ROW(collectors)    \
  ROW(sampler)       \
  ROW(tracer)        \
  ROW(allocations)   \
  ROW(gc)            \
  ROW(heap)          \
  ROW(finalizers)    \
  ROW(resident)

#define DECLARE(name) extern const TmSource tm_##name##_source;
#define ADDRESS(name) &tm_##name##_source,

SOURCES(DECLARE)

const TmSource *const TM_SOURCES[] = {SOURCES(ADDRESS)};
const size_t TM_N_SOURCES = sizeof TM_SOURCES / sizeof *TM_SOURCES;
