/* The state that all parts of the recorder share.
 *
 * Hooks run under Ruby's global lock, and so never beside one another. Beside them run the
 * ticker thread and other Ractors. The recorder's lock guards what those touch: the spool, the
 * list of threads, their fiber chains and open regions. Ruby is never called while it is held,
 * except to request a job. */
#pragma once

#include "format/spool.h"
#include "recorder/base/vm.h"

#include <pthread.h>

typedef enum {
  TM_PHASE_IDLE, /* between sessions */
  TM_PHASE_RECORDING,
  TM_PHASE_FORKED, /* a new child, which gets its own spool only if it goes on running Ruby */
  TM_PHASE_ENDED,  /* but the hooks and tables are still there */
} TmPhase;

typedef struct {
  _Atomic TmPhase phase;
  TmControl *control;
  bool is_late;        /* the program was already running when this session began */
  uint64_t cpu_before; /* what the process had used by then; otherwise 0 */
  pthread_mutex_t lock;
  atomic_bool out_of_memory;
  bool (*resume_after_fork)(void); /* leaves TM_PHASE_FORKED; returns whether it is recording */
} TmRecorder;

extern TmRecorder tm_recorder;

/* Every hook starts with this. */
static inline bool tm_recording(void)
{
  TmPhase phase = atomic_load_explicit(&tm_recorder.phase, memory_order_relaxed);
  return phase == TM_PHASE_RECORDING ||
         (phase == TM_PHASE_FORKED && tm_recorder.resume_after_fork());
}

static inline bool tm_paused(void)
{
  return atomic_load_explicit(&tm_recorder.control->paused, memory_order_relaxed);
}

/* Nanoseconds since the session began. */
static inline uint64_t tm_now(void)
{
  return tm_monotonic_ns() - tm_recorder.control->origin;
}

/* Of all its threads, in this session. */
static inline uint64_t tm_process_cpu(void)
{
  return tm_clock_ns(CLOCK_PROCESS_CPUTIME_ID) - tm_recorder.cpu_before;
}

static inline void tm_lock(void)
{
  pthread_mutex_lock(&tm_recorder.lock);
}

static inline void tm_unlock(void)
{
  pthread_mutex_unlock(&tm_recorder.lock);
}

/* realloc() that zeroes what it adds. On failure it returns NULL and has the recording end. */
void *tm_grow(void *memory, size_t old_size, size_t new_size);

/* Address space only: a page costs memory when it is first used. NULL on failure. */
void *tm_reserve(size_t size);

/* Zeroes a static table, and gives its pages back. */
void tm_wipe(void *table, size_t size);

/* A detached thread, to which none of the program's signals is delivered. */
bool tm_start_own_thread(void *(*run)(void *data), void *data);
