/* The threads of the main Ractor, and which fibers each is running. */
#pragma once

#include "recorder/base/fibers.h"

#include <stdatomic.h>
#include <sys/types.h>

/* What a thread was doing when it was added. */
typedef enum {
  TM_FOUND_RUNNING, /* it added itself */
  TM_FOUND_READY,   /* waiting for the GVL */
  TM_FOUND_BLOCKED,
} TmFoundAs;

typedef struct TmRubyThread {
  const TmContext *context; /* of `fiber` */
  TmFiber *fiber;           /* the running one; its `resumer`s lead to the thread's first */
  VALUE object;
  uint32_t number;
  TmNodeId root;
  bool on; /* the collection state, before the global pause */

  /* While the recorder's own Ruby code runs: the program's innermost frame. Otherwise 0. */
  TmLevel own_code;

  uint64_t allocated; /* see allocated.h */

  /* The tracer's, kept here because it needs them at every call. */
  volatile TmNodeId traced_node; /* where time is going now */
  volatile uint64_t traced_since;
  uint64_t traced_patience; /* a gap between events that is shorter holds no wait */

  TmFoundAs found_as;
  pid_t system_id; /* 0 if unknown */
  char system_name[16];
  struct TmRubyThread *next, **link; /* `link` points to it */
  struct TmRubyThread *same_hash;

  _Alignas(max_align_t) char parts[]; /* see tm_threads_reserve_part() */
} TmRubyThread;

extern TmRubyThread *tm_threads;

/* The last one that a hook ran on. Records are reused but never freed, so that another Ractor can
 * safely look and find that it is not this one. */
extern TmRubyThread *_Atomic tm_recent_thread;

/* Gives every thread `size` more bytes, zeroed as it is added, for a source's own use. Returns
 * where they are in `parts`. Call while preparing. */
size_t tm_threads_reserve_part(size_t size);

bool tm_threads_prepare(void);

/* From the first on, new threads add themselves. The second forgets them all. */
void tm_threads_start(void);
void tm_threads_stop(void);

/* A fiber that is running, or waiting for one that it resumed. */
typedef struct {
  const TmContext *context;
  VALUE object; /* as in TmFiber */
} TmFiberLink;

/* For a thread that is there already, the main one first. `chain` begins with its first fiber.
 * Runs Ruby code. False if out of memory. */
bool tm_threads_add(VALUE object, TmFoundAs found_as, pid_t system_id, const TmFiberLink *chain,
                    size_t length);

/* In a forked child, with the lock: the first before it has a spool, the second after. */
void tm_threads_drop_others(VALUE survivor);
void tm_threads_after_fork(void);

/* NULL for a thread of another Ractor. */
TmRubyThread *tm_thread_current(void);
TmRubyThread *tm_thread_find(const TmContext *context);
TmRubyThread *tm_thread_of_object(VALUE object); /* needs the lock */

static inline TmRubyThread *tm_thread_of(const TmEvent *event)
{
  TmRubyThread *thread = atomic_load_explicit(&tm_recent_thread, memory_order_relaxed);
  return thread->context == event->context ? thread : tm_thread_find(event->context);
}

static inline bool tm_thread_is_alive(const TmRubyThread *thread)
{
  return thread->context->stack && thread->context->frame;
}

/* In frames, over all its fibers. */
size_t tm_thread_depth(const TmRubyThread *thread);

TmNodeId tm_thread_root(TmRubyThread *thread);

/* Running, waiting or suspended. Needs the lock. */
void tm_threads_each_fiber(void (*visit)(TmFiber *fiber));

/* As a source's callback of that name. */
void tm_threads_renumber(void);

/* At exit: asks Ruby for every thread's name, and forgets the threads. Runs Ruby code. */
void tm_threads_retire_all(void);
