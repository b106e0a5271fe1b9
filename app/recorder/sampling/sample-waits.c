#include "recorder/sampling/sample-waits.h"

#include "recorder/base/states.h"

static uint64_t within(uint64_t value, uint64_t least, uint64_t most)
{
  return value < least ? least : value > most ? most : value;
}

void tm_waits_note(TmWaits *waits, const TmRubyThread *thread, TmThreadState state,
                   uint64_t sampled)
{
  if (state == TM_THREAD_GVL)
    *waits = (TmWaits){sampled, UINT64_MAX, tm_states_gc_waited(thread)};
  else if (tm_waits_is_ready(waits))
    waits->ready_until = sampled;
}

void tm_waits_charge(TmWaits *waits, const TmRubyThread *thread, TmRuns *runs, TmNodeId node,
                     uint64_t start, uint64_t end)
{
  if (!tm_states_are_announced()) {
    tm_runs_charge(runs, node, TM_THREAD_WAITING, start, end);
    return;
  }
  start = within(runs->until, start, end);
  uint64_t from = within(waits->ready_from, start, end);
  uint64_t until = within(waits->ready_until, from, end);
  /* A long stall is charged as it ends, so that is its true place. Short ones are put together. */
  uint64_t gc = within(tm_states_gc_waited(thread) - waits->gc_charged, 0, until - from);
  waits->gc_charged += gc;
  tm_runs_charge(runs, node, TM_THREAD_BLOCKED, start, from);
  tm_runs_charge(runs, node, TM_THREAD_GVL, from, until - gc);
  tm_runs_charge(runs, node, TM_THREAD_GC, until - gc, until);
  tm_runs_charge(runs, node, TM_THREAD_BLOCKED, until, end);
}
