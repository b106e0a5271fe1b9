/* Carries decoded collections into a session's table. Filling its columns is mostly waiting for
 * fresh memory, so with many collections a second thread does that while the reader decodes. */
#pragma once

#include "core/session.h"

/* The figures that a recording has, as X(TmGcField, member). */
#define TM_RECORDED_FIGURES(X)                \
  X(TM_GC_NUMBER, number)                     \
  X(TM_GC_START, start)                       \
  X(TM_GC_INVOKE_CPU, invoke_cpu)             \
  X(TM_GC_ALLOCATIONS, allocations)           \
  X(TM_GC_MALLOC_INCREASE, malloc_increase)   \
  X(TM_GC_PAUSE, pause)                       \
  X(TM_GC_WALL, wall)                         \
  X(TM_GC_MARK, mark)                         \
  X(TM_GC_SWEEP, sweep)                       \
  X(TM_GC_CPU, cpu)                           \
  X(TM_GC_SPAN, span)                         \
  X(TM_GC_LONGEST_STALL, longest_stall)       \
  X(TM_GC_HEAP_LIVE_SLOTS, heap_live_slots)   \
  X(TM_GC_HEAP_TOTAL_SLOTS, heap_total_slots) \
  X(TM_GC_HEAP_USED_BYTES, heap_used_bytes)   \
  X(TM_GC_HEAP_TOTAL_BYTES, heap_total_bytes) \
  X(TM_GC_OLD_OBJECTS, old_objects)           \
  X(TM_GC_RSS, rss)

typedef struct {
  TmGc row; /* the queue sets `first_stall` */
#define TM_DECLARE_FIGURE(field, member) double member;
  TM_RECORDED_FIGURES(TM_DECLARE_FIGURE)
#undef TM_DECLARE_FIGURE
} TmRecordedGc;

/* Every figure is NAN. */
extern const TmRecordedGc TM_UNKNOWN_GC;

typedef struct TmGcQueue TmGcQueue;

/* The session's collections and stalls, though not their causes, are the queue's until it is
 * closed. */
TmGcQueue *tm_gc_queue_new(TmSession *session);

/* Copies both. There are `gc->row.n_stalls` stalls. */
void tm_gc_queue_push(TmGcQueue *queue, const TmRecordedGc *gc, const TmStall *stalls);

/* Waits until all is in the session, and frees the queue. */
void tm_gc_queue_close(TmGcQueue *queue);
