#include "recorder/lifecycle.h"

#include "recorder/base/gc-state.h"
#include "recorder/base/job-requests.h"
#include "recorder/base/peak-rss.h"
#include "recorder/base/regions.h"
#include "recorder/base/room.h"
#include "recorder/base/source.h"
#include "recorder/base/spool-writer.h"
#include "recorder/base/thread-names.h"
#include "recorder/base/waking.h"
#include "recorder/forks.h"
#include "recorder/process-facts.h"
#include "recorder/sessions.h"
#include "recorder/shutdown.h"
#include "recorder/standby.h"
#include "recorder/ticker.h"
#include "recorder/warden.h"

#include <errno.h>
#include <linux/futex.h>

enum {
  FLUSHES_OF_DOUBT = 3, /* one can fall between the last word and the end itself */
  LAST_WORD_PATIENCE_NS = 500000000,
};

static bool signed_off;
static int flushes_until_lapse; /* of a sign-off that is in doubt; otherwise 0 */
static bool has_job, has_finished, runs_on;
static _Atomic uint64_t last_word_asked_at; /* of a program that runs on; 0 until then */
static atomic_bool has_last_word;
static size_t gc_count_at_fork;

/* `allocations` is stored plus one, and only a Ruby thread can ask for it. */
static void flush(uint64_t allocations, bool is_last)
{
  TM_TELL_SOURCES(flush);
  tm_regions_flush();
  tm_thread_names_flush();
  tm_tree_flush_tally();
  tm_fibers_flush_tally();
  /* A stall begins a moment before Ruby counts its GC, which may be the first. */
  size_t gc_count = rb_gc_count();
  gc_count -= gc_count > 0 && tm_gc_is_running();
  TM_WRITE(TM_RECORD_PROGRESS, tm_now(), gc_count, tm_peak_rss(), allocations, is_last);
}

void tm_recorder_flush(void)
{
  if (flushes_until_lapse > 0 && --flushes_until_lapse == 0)
    signed_off = false;
  if (!signed_off)
    flush(0, false);
}

static void end(uint64_t allocations)
{
  if (tm_recorder.out_of_memory)
    TM_WRITE(TM_RECORD_NOTICE, TM_NOTICE_OUT_OF_MEMORY);
  if (runs_on)
    TM_WRITE(TM_RECORD_NOTICE, TM_NOTICE_RUNS_ON);
  flush(allocations, true);
  tm_spool_close();
  tm_recorder.phase = TM_PHASE_ENDED;
}

/* Trying the mutex would take it over. musl keeps its futex in the second word. */
static bool has_launcher_gone(void)
{
  const TmControl *control = tm_recorder.control;
  if (!control->needs_launcher)
    return false;
#ifdef __GLIBC__
  const int *futex = &control->launcher_life.__data.__lock;
#else
  const int *futex = (const int *)&control->launcher_life + 1;
#endif
  int owner = __atomic_load_n(futex, __ATOMIC_ACQUIRE);
  return owner == 0 || (owner & FUTEX_OWNER_DIED);
}

bool tm_recorder_is_unwanted(void)
{
  return tm_recorder.control->stopped || has_launcher_gone();
}

/* Only a Ruby thread can give the last figures, and charge the last ticks. */
static bool awaits_last_word(void)
{
  if (!tm_warden_is_there())
    return false;
  if (!last_word_asked_at)
    last_word_asked_at = tm_now();
  tm_warden_insist();
  return tm_now() < last_word_asked_at + LAST_WORD_PATIENCE_NS;
}

bool tm_recorder_is_concluding(void)
{
  return has_last_word;
}

void tm_recorder_end_if_asked(bool is_put_off)
{
  bool is_asked = tm_recorder.control->stopped && !is_put_off && !awaits_last_word();
  if (!is_asked && !has_launcher_gone() && !tm_recorder.out_of_memory && !tm_spool_has_failed())
    return;
  end(0);
  tm_job_request();
}

/* `thread` is the current one, or NULL if Ruby cannot be asked about it. */
static void sign_off(TmRubyThread *thread, bool is_certain)
{
  TM_TELL_SOURCES(take_reading, thread);
  if (thread)
    TM_TELL_SOURCES(catch_up, thread, 0);
  uint64_t allocations = tm_gc_allocations() + 1;
  tm_lock();
  flush(allocations, true);
  signed_off = true;
  flushes_until_lapse = is_certain ? 0 : FLUSHES_OF_DOUBT;
  tm_unlock();
}

void tm_recorder_sign_off(void)
{
  if (tm_recording())
    sign_off(tm_thread_current(), true);
}

void tm_recorder_sign_off_in_case(void)
{
  if (tm_recording())
    sign_off(tm_thread_current(), false);
}

void tm_recorder_carry_on(void)
{
  tm_lock();
  signed_off = false;
  if (tm_recorder.phase == TM_PHASE_RECORDING)
    tm_recorder_flush();
  tm_unlock();
}

void tm_recorder_write_end(void)
{
  tm_recorder_sign_off();
  /* From here the ticker leaves Ruby alone, whatever happens below. */
  tm_lock();
  tm_recorder.phase = TM_PHASE_ENDED;
  tm_unlock();

  tm_threads_retire_all();
  TM_TELL_SOURCES(finish);
  tm_lock();
  tm_spool_close();
  tm_unlock();
}

void tm_recorder_finish(void)
{
  has_finished = true;
  tm_recorder_write_end();
}

bool tm_recorder_has_finished(void)
{
  return has_finished;
}

/* Only the job may do this: Ruby runs it where no hook has a node or method in hand. */
static void renumber(TmRubyThread *thread)
{
  TM_TELL_SOURCES(catch_up, thread, 0);
  uint64_t start = tm_now();
  tm_lock();
  TM_TELL_SOURCES(flush);
  if (tm_tree_begin_renumbering()) {
    tm_threads_renumber();
    TM_TELL_SOURCES(renumber, thread);
    tm_tree_end_renumbering(start);
    /* The reader has dropped the time of running calls, and the process could be killed now. */
    TM_TELL_SOURCES(flush);
  }
  tm_unlock();
  TM_TELL_SOURCES(follow, thread);
}

/* What Ruby runs, at its next safe point, for tm_job_request(). */
static void job(void *unused)
{
  tm_standby_keep_sleeper();
  if (tm_recording()) {
    TmRubyThread *thread = tm_thread_current();
    if (!thread)
      return;
    tm_shutdown_restore_hooks();
    tm_forks_follow_up();
    TM_TELL_SOURCES(job);
    if (tm_room_is_short() && tm_recording())
      renumber(thread);
    if (last_word_asked_at && tm_recording() && tm_sessions_may_change()) {
      has_last_word = true;
      tm_session_conclude();
    }
  } else if (!has_finished && tm_sessions_may_change()) {
    tm_session_clear_away();
    if (tm_recorder.phase == TM_PHASE_IDLE)
      tm_standby_join();
  }
}

void tm_recorder_get_going(bool program_runs_on)
{
  runs_on = program_runs_on;
  signed_off = false;
  flushes_until_lapse = 0;
  last_word_asked_at = 0;
  has_last_word = false;
  TM_TELL_SOURCES(take_reading, NULL);
  if (runs_on)
    tm_warden_start();
  if (has_job && tm_ticker_start())
    return;
  tm_lock();
  TM_WRITE(TM_RECORD_NOTICE, TM_NOTICE_NO_TIMER);
  /* Nothing else would end a session that the program outlasts. */
  if (tm_recorder.control->sample || runs_on) {
    end(0);
    tm_warden_insist();
  }
  tm_unlock();
}

static void before_fork(void)
{
  tm_forks_before();
  tm_waking_hold();
  tm_lock();
  if (tm_recorder.phase == TM_PHASE_RECORDING)
    gc_count_at_fork = rb_gc_count();
}

static void after_fork_in_parent(void)
{
  tm_unlock();
  tm_waking_release();
}

static void after_fork_in_child(void)
{
  tm_spool_detach();
  if (tm_recorder.phase == TM_PHASE_RECORDING)
    tm_recorder.phase = TM_PHASE_FORKED;
  tm_ticker_after_fork();
  tm_warden_dismiss();
  tm_unlock();
  tm_waking_release();
  if (tm_standby_after_fork() || tm_recorder.phase != TM_PHASE_IDLE)
    tm_job_request();
}

static bool resume_after_fork(void)
{
  int saved = errno;
  VALUE survivor = rb_thread_current();
  tm_gc_count_allocations_from_now();

  tm_lock();
  signed_off = tm_recorder.is_late = false;
  tm_recorder.cpu_before = 0;
  tm_threads_drop_others(survivor);
  bool opened = tm_threads && !tm_recorder_is_unwanted() && tm_spool_open();
  tm_recorder.phase = opened ? TM_PHASE_RECORDING : TM_PHASE_ENDED;
  if (opened) {
    tm_spool_hold_life();
    tm_facts_write(gc_count_at_fork);
    tm_methods_after_fork();
    tm_tree_after_fork();
    tm_threads_after_fork();
    tm_regions_after_fork();
  }
  tm_unlock();

  tm_forks_child_has_begun();
  if (opened) {
    TM_TELL_SOURCES(fork);
    tm_regions_settle(tm_threads);
    tm_recorder_get_going(runs_on);
  }
  errno = saved;
  return tm_recorder.phase == TM_PHASE_RECORDING;
}

/* For C code that calls exit(), which passes Ruby's clean-up by. */
__attribute__((destructor)) static void on_c_exit(void)
{
  if (tm_recorder.phase == TM_PHASE_RECORDING && ruby_native_thread_p())
    sign_off(ruby_thread_has_gvl_p() ? tm_thread_current() : NULL, true);
}

bool tm_recorder_prepare(void)
{
  tm_forks_init();
  has_job = tm_jobs_init(job);
  if (!tm_threads_prepare())
    return false;
  tm_shutdown_prepare();
  tm_recorder.resume_after_fork = resume_after_fork;
  return pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child) == 0;
}
