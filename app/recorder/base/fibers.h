/* What the recorder remembers of each fiber's stack. A Fiber object is not kept alive for this,
 * so a record can outlive its fiber; a new fiber at the same address starts with an empty stack,
 * which shows everything in the record to be stale. */
#pragma once

#include "recorder/base/call-tree.h"

/* An open call of a collector's method, or the time for which a request has a collector's label. */
typedef struct {
  TmLevel level;         /* its state holds from here inwards */
  TmLevel request_level; /* for a label; 0 for a method */
  ID name;
  const void *source; /* the hook that reported it */
  uint64_t start;
  uint32_t collector; /* in the control file */
  uint32_t thread_number;
  TmMethodId c_method; /* 0 for a Ruby method */
  uint8_t flags;       /* TmCallFlags */
  bool collect;
  bool inherited;  /* matched through the receiver's class, not the method's own */
  bool is_request; /* the fiber has an open request for this call, which writes its records */
} TmRegion;

typedef struct {
  struct TmText *text; /* NULL while there is none */
  TmLevel level;
  ID name; /* of the method at that level */
  uint64_t start;
} TmOpenQuery;

/* An open call that the tracer saw. */
typedef struct {
  TmLevel level;
  TmMethodId method; /* 0 if it was entered while collection was OFF */
  TmNodeId node;     /* its own, or that of the nearest caller with one */
} TmTracedCall;

typedef struct TmFiber {
  const TmContext *context;
  TmRegion *regions;
  uint32_t n_regions, regions_capacity;
  TmTracedCall *calls;
  uint32_t n_calls, calls_capacity;
  uint32_t tracer_generation;
  TmNodeId base; /* the node that `calls` hang from */

  struct TmOpenRequest *requests;
  uint32_t n_requests, requests_capacity;
  uint64_t suspended_at; /* as its requests see it; 0 while they run */
  TmOpenQuery query;
  bool is_met; /* see running-calls.h */

  /* A Don't Collect method that has announced its return, but is still on the stack. */
  TmLevel leaving_level;
  ID leaving_name;

  /* While it is running, or waiting for a fiber that it resumed: */
  struct TmFiber *resumer;
  struct TmFiber *owner; /* the nearest resumer whose requests it works for */
  bool is_task;          /* of a fiber scheduler */
  VALUE object; /* keeps `context` valid; 0 for a thread's first fiber, which its Thread keeps */

  /* While it is suspended: */
  struct TmFiber *same_hash, *older, *newer;
} TmFiber;

/* These need the lock. */

/* Takes the fiber's record from among the suspended, or makes one. NULL if out of memory. */
TmFiber *tm_fiber_take(const TmContext *context);

/* Keeps the record if anything is open in it. Past a limit, the oldest is forgotten. */
void tm_fiber_suspend(TmFiber *fiber);

/* Ends its open regions and requests, as of an unknown time, and frees it. */
void tm_fiber_discard(TmFiber *fiber);

void tm_fibers_each_suspended(void (*visit)(TmFiber *fiber));
void tm_fibers_flush_tally(void);
void tm_fibers_stop(void); /* discards the suspended */
