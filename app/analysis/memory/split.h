/* Splits one process's resident memory at any time, from counters that were read at different
 * times. */
#pragma once

#include "analysis/memory/parts.h"

/* Arrays of TmPoint, borrowed from the session. Any may be NULL. */
typedef struct {
  const GArray *resident, *heap, *used_slots, *free_slots;
  const GArray *malloc_used, *malloc_free;
  const GArray *shared, *unshared, *proportional, *swapped;
  const GArray *n_live, *n_free;
} TmMemoryReadings;

TmMemoryReadings tm_memory_readings(const TmSession *session, guint32 process);

/* The counter whose times a series follows; NULL if there is none about memory. */
const GArray *tm_memory_readings_leader(const TmMemoryReadings *readings);

TmMemoryParts tm_memory_split(const TmMemoryReadings *readings, double time);

/* With every figure unavailable. */
TmMemoryParts tm_memory_parts_unknown(double time);
