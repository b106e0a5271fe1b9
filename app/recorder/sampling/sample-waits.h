/* Gives a state to the sampled time in which a thread did not have the GVL.
 *
 * A tick stands for the time since the one before, so a change of state counts from the last tick
 * before it. A more exact start for waits alone would take time from the running code on one side
 * and give none back on the other. Ticks stop during stalls, so the wait for those is measured.
 *
 * All of these need the lock. */
#pragma once

#include "recorder/base/threads.h"
#include "recorder/sampling/sample-runs.h"

/* One thread's. */
typedef struct {
  uint64_t ready_from, ready_until; /* its latest wait for the GVL */
  uint64_t gc_charged;              /* of tm_states_gc_waited() */
} TmWaits;

/* As a source's `change_state`. Samples stand for the time until `sampled`. */
void tm_waits_note(TmWaits *waits, const TmRubyThread *thread, TmThreadState state,
                   uint64_t sampled);

static inline bool tm_waits_is_ready(const TmWaits *waits)
{
  return waits->ready_until == UINT64_MAX;
}

/* As tm_runs_charge(). */
void tm_waits_charge(TmWaits *waits, const TmRubyThread *thread, TmRuns *runs, TmNodeId node,
                     uint64_t start, uint64_t end);
