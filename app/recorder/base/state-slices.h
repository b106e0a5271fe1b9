/* Writes a thread's time as slices, at a bounded rate. A long stay in a state is a slice of its
 * own, and short ones are added up. All of these need the lock. */
#pragma once

#include "recorder/base/states.h"

enum {
  TM_LONG_STAY_NS = 1000000 /* unless there are too many */
};

typedef struct {
  uint64_t length;
  TmStateTotals times;
} TmStretch;

typedef struct {
  uint32_t thread_number;
  uint64_t start;     /* of what is not yet written: first `mix`, then `stay` */
  TmStretch mix;      /* short stays that are over */
  TmStretch stay;     /* the present one */
  TmThreadState idle; /* as in its IDLE record, while that holds */
} TmSlicer;

static inline void tm_slicer_add(TmSlicer *slicer, TmThreadState state, uint64_t duration)
{
  slicer->stay.times.ns[state] += duration;
  slicer->stay.length += duration;
}

void tm_slicer_end_stay(TmSlicer *slicer);

/* The thread has ended. */
void tm_slicer_close(TmSlicer *slicer);

/* A flush is the first for each thread, all brought up to the same time, and then the second. That
 * is also where slices stop for a pause, and begin again after it. */
void tm_slicer_flush(TmSlicer *slicer);
void tm_slicers_end_flush(uint64_t now);

/* Whether a pause has begun or ended since the last flush. */
bool tm_slicers_missed_pause(void);

/* For a new process. */
void tm_slicers_reset(uint64_t now);
