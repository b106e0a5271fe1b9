/* The moments at which the sampler looks, and what the running thread was doing at each.
 *
 * Ruby runs the recorder's job only at its next interrupt check, by when the thread may have called
 * other methods. So a tick notes how deep the stack was as the job was requested, and copies its
 * innermost frames, in case those are gone by then: YJIT leaves C methods without a check, and no
 * job runs while finalizers do. */
#pragma once

#include "recorder/base/threads.h"
#include "recorder/sampling/frame-copy.h"

/* One tick, or several in a row that saw the same. */
typedef struct {
  uint64_t start, end;        /* the time that it stands for */
  const TmContext *context;   /* the running one; NULL if there was none */
  const TmRubyThread *holder; /* of the GVL, or NULL; only for comparing */
  TmLevel top;
  uint32_t epoch; /* the copies are void in any other */
  uint32_t n_copies;
  const TmFrameCopy *copies; /* from `top` outwards */
} TmSamplerTick;

typedef struct {
  const TmSamplerTick *ticks;
  uint32_t count;
} TmTicks;

/* Whether tm_ticks_take() has anything. Safe from any thread. */
bool tm_ticks_are_pending(void);

/* The rest need the lock. */

void tm_ticks_reset(void);

/* Ticks keep their distance on a clock that stops during stalls. Were they just passed over there,
 * the time before a stall would go to the code after it. */
bool tm_ticks_is_due(uint64_t now);

/* Plans the next tick, after one that was due. */
void tm_ticks_schedule(void);

/* When to ask again whether one is due. */
uint64_t tm_ticks_wake_time(bool in_stall);

/* Makes a tick, and requests the job. `context` is the running one, if the caller knows it to be
 * alive. */
void tm_ticks_add(const TmContext *context, const TmRubyThread *holder);

/* The time since the last tick belongs to none. */
void tm_ticks_skip(void);

/* Ticks stand for all the time between these two. */
uint64_t tm_ticks_since(void);
uint64_t tm_ticks_until(void);

/* Hands over the pending ticks, which are good until the next call. */
TmTicks tm_ticks_take(void);

/* Sampling took this long; ticks grow rarer if it takes too much of the run. */
void tm_ticks_note_cost(uint64_t duration);

/* The ticker woke. What delays it may depend on what the program does, which biases the samples. */
void tm_ticks_note_wake(uint64_t planned, uint64_t now);

void tm_ticks_begin_stall(uint64_t start);
void tm_ticks_end_stall(uint64_t end);

/* Writes how far apart ticks really were, and how late. */
void tm_ticks_flush(void);
