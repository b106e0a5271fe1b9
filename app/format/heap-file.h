/* The file, in a recording's folder, into which a process's child writes one heap snapshot: this
 * header, the packed graph, and the ids of the followed objects that it did not reach, as numbers.
 * The child holds a flock() on it from before it has a header until the child ends. */
#pragma once

#include "format/spool.h"

#define TM_HEAP_FILE_SUFFIX ".heap"

/* After this long a child gives up, and its turn passes to the next. */
#define TM_HEAP_TIME_LIMIT_NS UINT64_C(120000000000)

/* In the order of TmHeapSnapshotReason. */
typedef enum {
  TM_OCCASION_ASKED_FOR,
  TM_OCCASION_AUTOMATIC,
  TM_OCCASION_AT_END,
  TM_OCCASION_NONE,
} TmHeapOccasion;

typedef enum {
  TM_HEAP_UNFINISHED, /* if its child has ended, it was killed */
  TM_HEAP_WHOLE,
  TM_HEAP_CRASHED,
  TM_HEAP_TOO_SLOW,
  TM_HEAP_OUT_OF_MEMORY,
  TM_HEAP_UNWRITTEN,
  TM_N_HEAP_OUTCOMES,
} TmHeapOutcome;

typedef struct {
  uint64_t pid, time; /* of the recorded process and its fork; together they name the snapshot */
  uint64_t outcome;   /* TmHeapOutcome; the rest is set with TM_HEAP_WHOLE */
  uint64_t objects, bytes;
  uint64_t packed_size, unreached_size;
} TmHeapFileHeader;

/* One child walks at a time, in all of a recording. A turn is known by its snapshot's time. */
static inline bool tm_heap_turn_is_free(uint64_t turn, uint64_t now)
{
  return turn == 0 || now > turn + TM_HEAP_TIME_LIMIT_NS;
}

static inline bool tm_heap_turn_take(TmControl *control, uint64_t time, uint64_t now)
{
  uint64_t turn = control->snapshot_turn;
  return tm_heap_turn_is_free(turn, now) &&
         atomic_compare_exchange_strong(&control->snapshot_turn, &turn, time);
}

/* Does nothing unless that snapshot has the turn. */
static inline void tm_heap_turn_end(TmControl *control, uint64_t time)
{
  atomic_compare_exchange_strong(&control->snapshot_turn, &time, 0);
}
