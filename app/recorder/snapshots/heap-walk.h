/* Walks Ruby's heap from its roots and packs what it finds, as format/packed-heap.h lays out. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
  TM_WALK_PIECE_MAX = 1 << 16
};

/* Takes the next bytes, at most TM_WALK_PIECE_MAX. Returning false ends the walk. */
typedef bool TmWalkSink(const uint8_t *bytes, size_t size, void *data);

typedef enum {
  TM_WALK_DONE,
  TM_WALK_OUT_OF_MEMORY,
  TM_WALK_SINK_FAILED,
} TmWalkOutcome;

typedef struct {
  uint64_t objects, bytes;   /* without the root */
  const uint32_t *unreached; /* the ids of followed objects that are garbage, in no order */
  size_t n_unreached;
} TmWalkTotals;

/* About the most bytes that a walk allocates, for GC.stat's `heap_live_slots`. */
size_t tm_heap_walk_scratch_size(size_t live_slots);

/* Call once, in a forked child that then exits: it frees nothing. The fork must be made with the
 * GVL, outside any stall, and on the thread's own machine stack, which Ruby scans. It uses malloc,
 * but makes no Ruby object, so no GC starts or goes on. */
TmWalkOutcome tm_heap_walk(TmWalkSink *sink, void *data, TmWalkTotals *totals);
