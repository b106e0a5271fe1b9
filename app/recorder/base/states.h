/* Each thread's account of its time, by state. From Ruby 3.2 it follows the hand-overs of the GVL.
 * Before, it has only the thread's CPU clock, so the time without a processor is TM_THREAD_WAITING.
 *
 * All of these need the lock, unless they say otherwise. A `now` that the account has already
 * passed is taken as its latest time. */
#pragma once

#include "format/states.h"
#include "recorder/base/threads.h"

/* Nanoseconds by TmThreadState since the thread was added. None ever goes down, even at a fork. */
typedef struct {
  uint64_t ns[TM_N_THREAD_STATES];
} TmStateTotals;

/* For the current thread. It makes at most one system call in 50 µs. */
void tm_states_read(TmRubyThread *thread, uint64_t now, TmStateTotals *totals);

/* For any thread, which may be waiting. */
void tm_states_look(TmRubyThread *thread, uint64_t now, TmStateTotals *totals);

/* The part of its TM_THREAD_GC that went to other threads' stalls. One under way may be missing. */
uint64_t tm_states_gc_waited(const TmRubyThread *thread);

/* Whether Ruby announces hand-overs. Needs no lock. */
static inline bool tm_states_are_announced(void)
{
  return rb_internal_thread_add_event_hook != NULL;
}

/* Where they are announced: the thread that has the GVL, or NULL. */
TmRubyThread *tm_states_holder(void);

/* The rest is for the source that feeds the accounts. */

void tm_states_prepare(void); /* needs no lock */
void tm_states_reset(void);   /* before a session has threads */

/* For a thread that is being added. The second is for the one thread of a forked child. */
void tm_states_open(TmRubyThread *thread);
void tm_states_after_fork(TmRubyThread *thread);

/* The first is for a thread that ends now, the second for one that has ended unseen. */
void tm_states_close(TmRubyThread *thread);
void tm_states_close_late(TmRubyThread *thread);

/* The thread of the calling native thread, unless Ruby moves threads between those; or NULL. */
TmRubyThread *tm_states_native_thread(void);

/* Hand-overs. The second takes NULL for a thread that is not recorded. The second and third come on
 * the thread itself. */
void tm_states_note_ready(TmRubyThread *thread);
void tm_states_note_resumed(TmRubyThread *thread);
void tm_states_note_suspended(TmRubyThread *thread);

/* The current thread evidently has the GVL. Takes the lock itself, in the rare case that Ruby did
 * not announce that. */
void tm_states_confirm_running(TmRubyThread *thread);

/* Reads the clocks now, so that doing so is no part of the stall. Takes the lock itself. */
void tm_states_expect_stall(TmRubyThread *thread);

void tm_states_begin_stall(TmRubyThread *thread, uint64_t start);
void tm_states_end_stall(TmRubyThread *thread, uint64_t end);

/* Brings every account up to now, and returns how many there are. The second also writes them. */
uint32_t tm_states_poll(uint64_t now);
void tm_states_flush(void);
