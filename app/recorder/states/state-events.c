/* Feeds the threads' accounts of their states: from Ruby's announcements about the GVL or, on 3.1,
 * from a regular look at every CPU clock. */
#include "recorder/base/allocated.h"
#include "recorder/base/gvl-hooks.h"
#include "recorder/base/recorder.h"
#include "recorder/base/source.h"
#include "recorder/base/state-slices.h"

#include <errno.h>

enum {
  POLL_PERIOD_NS = 15000000,
  POLL_PERIOD_PER_THREAD_NS = 500000, /* a thousand times what a look costs */
};

static uint64_t next_poll;

/* It runs on any native thread, mostly without the GVL, and with Ruby's scheduler locked. */
static void on_gvl_event(uint32_t event, const VALUE *object, void *unused)
{
  if (tm_recorder.phase != TM_PHASE_RECORDING)
    return;
  int saved = errno;
  tm_lock();
  /* 3.2 names no thread, but announces each event on the thread's own native one. */
  TmRubyThread *thread =
      rb_postponed_job_preregister ? tm_thread_of_object(*object) : tm_states_native_thread();
  if (event == RUBY_THREAD_EVENT_RESUMED)
    tm_states_note_resumed(thread);
  else if (thread && event == RUBY_THREAD_EVENT_READY)
    tm_states_note_ready(thread);
  else if (thread && event == RUBY_THREAD_EVENT_SUSPENDED)
    tm_states_note_suspended(thread);
  else if (thread)
    tm_states_close(thread);
  tm_unlock();
  if (event == RUBY_THREAD_EVENT_RESUMED)
    tm_allocated_hand_over(thread);
  errno = saved;
}

static void prepare(VALUE native)
{
  tm_states_prepare();
}

static void open_session(void)
{
  next_poll = 0;
  tm_lock();
  tm_states_reset();
  tm_unlock();
}

static void start(void)
{
  if (tm_states_are_announced())
    tm_gvl_hooks_add(on_gvl_event, RUBY_THREAD_EVENT_READY | RUBY_THREAD_EVENT_RESUMED |
                                       RUBY_THREAD_EVENT_SUSPENDED | RUBY_THREAD_EVENT_EXITED);
}

static void after_fork(void)
{
  tm_lock();
  tm_states_after_fork(tm_threads);
  tm_unlock();
}

static void tick(TmWake *wake)
{
  if (tm_recorder.phase != TM_PHASE_RECORDING)
    return;
  if (tm_slicers_missed_pause())
    tm_states_flush();
  if (tm_states_are_announced() || wake->now < next_poll)
    return;
  uint64_t period = (uint64_t)tm_states_poll(wake->now) * POLL_PERIOD_PER_THREAD_NS;
  next_poll = wake->now + (period > POLL_PERIOD_NS ? period : POLL_PERIOD_NS);
}

static void remove_thread(TmRubyThread *thread)
{
  if (tm_thread_is_alive(thread))
    tm_states_close(thread);
  else
    tm_states_close_late(thread);
}

static void job(void)
{
  tm_states_confirm_running(tm_thread_current());
}

static void catch_up(TmRubyThread *thread, TmLevel limit)
{
  tm_states_confirm_running(thread);
}

static void begin_stall(const TmLiveStall *stall)
{
  if (!stall->thread)
    return;
  tm_lock();
  tm_states_begin_stall(stall->thread, stall->start);
  tm_unlock();
}

static void end_stall(const TmLiveStall *stall)
{
  if (!stall->thread)
    return;
  tm_lock();
  tm_states_end_stall(stall->thread, stall->end);
  tm_unlock();
}

const TmSource tm_states_source = {
    .prepare = prepare,
    .open = open_session,
    .start = start,
    .fork = after_fork,
    .flush = tm_states_flush,
    .tick = tick,
    .job = job,
    .add_thread = tm_states_open,
    .remove_thread = remove_thread,
    .catch_up = catch_up,
    .begin_stall = begin_stall,
    .end_stall = end_stall,
};
