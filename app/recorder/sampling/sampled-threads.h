/* The sampler's part of each thread. One that has not run since its stack was read is parked: it
 * costs nothing more, and is charged for the whole wait when it wakes. The others are active.
 *
 * Those that change anything need the lock. */
#pragma once

#include "recorder/sampling/preemption.h"
#include "recorder/sampling/sample-waits.h"

typedef struct {
  TmRuns runs;
  TmWaits waits;
  TmPlaces parked_at;
  uint32_t parked_in;                /* a request */
  TmRubyThread *next_active, **link; /* `link` points to the thread; NULL while it is parked */
} TmSampled;

void tm_sampled_prepare(void);
TmSampled *tm_sampled(const TmRubyThread *thread);

void tm_sampled_add(TmRubyThread *thread);
void tm_sampled_remove(TmRubyThread *thread);
void tm_sampled_forget(void); /* all of them, unwritten */
void tm_sampled_renumber(void);

/* The ticker only ever adds at the front, so the GVL's holder may follow the list without the lock.
 */
TmRubyThread *tm_sampled_first_active(void);
uint32_t tm_sampled_count_parked(void);

static inline bool tm_sampled_is_parked(const TmRubyThread *thread)
{
  return !tm_sampled(thread)->link;
}

void tm_sampled_park(TmRubyThread *thread, const TmPlaces *places);
void tm_sampled_unpark(TmRubyThread *thread); /* if it is parked */

/* Of the threads that were there as the session began: an idle program may never run the job that
 * would read their stacks. Takes the lock itself. */
void tm_sampled_note_found_waits(void);

void tm_sampled_charge(TmRubyThread *thread, TmNodeId node, bool had_gvl, uint64_t start,
                       uint64_t end);
void tm_sampled_charge_if_parked(TmRubyThread *thread);

/* Waits are known up to the last tick, or the end of a long stall after that. */
uint64_t tm_sampled_until(void);
void tm_sampled_note_long_stall(uint64_t end);
