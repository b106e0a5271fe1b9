/* Random numbers of the recorder's own, so that the program's sequences are left as they were. */
#pragma once

#include "format/spool.h"

#include <unistd.h>

typedef struct {
  uint64_t state;
} TmRandom;

/* Differs in every process, forked ones too. */
static inline TmRandom tm_random_new(void)
{
  return (TmRandom){tm_monotonic_ns() ^ (uint64_t)getpid() << 40};
}

/* SplitMix64 */
static inline uint64_t tm_random_next(TmRandom *random)
{
  uint64_t bits = random->state += 0x9E3779B97F4A7C15U;
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
  return bits ^ bits >> 31;
}
