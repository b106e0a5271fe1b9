/* Keeps a costly reading to a share of the time, by what it has been measured to cost. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
  TM_PACE_RATIO = 300,           /* of time passed to time spent */
  TM_PACE_CREDIT_NS = 1000000000 /* the most time passed that can be saved up */
};

/* The zero value is due at once. */
typedef struct {
  uint64_t paid_until; /* later than the clock by the credit, so that it is never negative */
  uint64_t last_cost;
} TmProbePace;

static inline bool tm_pace_is_due(const TmProbePace *pace, uint64_t now)
{
  return now + TM_PACE_CREDIT_NS >= pace->paid_until;
}

static inline void tm_pace_charge(TmProbePace *pace, uint64_t now, uint64_t cost)
{
  pace->paid_until = (pace->paid_until > now ? pace->paid_until : now) + cost * TM_PACE_RATIO;
  pace->last_cost = cost;
}
