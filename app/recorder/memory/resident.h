/* Follows the process's resident memory from the ticker, whether or not any GC runs. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
  uint64_t time;
  uint64_t bytes; /* 0 if unknown */
} TmResidentReading;

/* It needs the lock. */
TmResidentReading tm_resident_latest(void);

/* When the reading after one at `now` is due: soon in a young process, and later ever more rarely.
 */
uint64_t tm_resident_next_reading(uint64_t now);

/* Whether memory has risen far without a GC since this was last asked. The job is requested for
 * each such rise. */
bool tm_resident_take_rise(void);
