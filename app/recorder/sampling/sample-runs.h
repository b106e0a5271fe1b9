/* Writes each thread's time as runs: stretches that one stack was seen for. A stall is a run of its
 * own, at its true time, and the sampled runs go around it. All of these need the lock. */
#pragma once

#include "format/states.h"
#include "recorder/base/call-tree.h"

/* One thread's account. */
typedef struct {
  uint32_t thread_number;
  uint64_t until; /* its time is accounted for up to here */
  uint32_t tag;   /* the number of the request that what is charged next belongs to */

  /* The latest run, not yet written. */
  TmNodeId node;
  TmThreadState state;
  uint32_t request;
  uint64_t start, end;
} TmRuns;

/* Gives the part of [start, end] that the thread has not accounted for to `node`; 0 for none. */
void tm_runs_charge(TmRuns *runs, TmNodeId node, TmThreadState state, uint64_t start, uint64_t end);
void tm_runs_add_stall(TmRuns *runs, TmNodeId node, uint64_t start, uint64_t end);

/* No time before this will be charged to a thread that has run. */
void tm_runs_forget_stalls_before(uint64_t time);

void tm_runs_flush(TmRuns *runs);
