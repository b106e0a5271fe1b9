/* The recorder's life in one process, and the state that all its parts share.
 *
 * Hooks run under Ruby's global lock, and so never beside one another. Beside them run the
 * ticker thread and other Ractors. The recorder's lock guards what those touch: the spool, the
 * list of threads, their fiber chains and open regions. Ruby is never called while it is held,
 * except to request a job. */
#pragma once

#include "format/spool.h"
#include "recorder/vm.h"

#include <pthread.h>

typedef enum {
  TM_PHASE_IDLE,
  TM_PHASE_RECORDING,
  TM_PHASE_FORKED, /* a new child, which gets its own spool only if it goes on running Ruby */
  TM_PHASE_ENDED,
} TmPhase;

typedef struct {
  _Atomic TmPhase phase;
  TmControl *control;
  pthread_mutex_t lock;
} TmRecorder;

extern TmRecorder tm_recorder;

bool tm_recorder_resume_after_fork(void);

/* Every hook starts with this. */
static inline bool tm_recording(void)
{
  TmPhase phase = atomic_load_explicit(&tm_recorder.phase, memory_order_relaxed);
  return phase == TM_PHASE_RECORDING ||
         (phase == TM_PHASE_FORKED && tm_recorder_resume_after_fork());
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

/* Writes out all that is held in memory. Needs the lock. */
void tm_recorder_flush(void);

/* Ends the recording, if the launcher asked for that or it cannot go on. Needs the lock. */
void tm_recorder_end_if_asked(void);

/* The process is about to be replaced or to vanish: write its last figures. An exec can fail, and
 * tm_recorder_carry_on() then takes that back. */
void tm_recorder_sign_off(void);
void tm_recorder_carry_on(void);

/* The same for an end that may not come. It lapses within about a second. */
void tm_recorder_sign_off_in_case(void);

/* Ruby has run the last of the program. Runs Ruby code. */
void tm_recorder_finish(void);

/* What Ruby runs, at its next safe point, for tm_job_request(). */
void tm_recorder_job(void *unused);
