#include "recorder/lifecycle.h"

#include "recorder/base/folder-access.h"
#include "recorder/base/gc-state.h"
#include "recorder/base/job-requests.h"
#include "recorder/base/lines.h"
#include "recorder/base/regions.h"
#include "recorder/base/room.h"
#include "recorder/base/source.h"
#include "recorder/base/spool-writer.h"
#include "recorder/exits.h"
#include "recorder/forks.h"
#include "recorder/process-facts.h"
#include "recorder/shutdown.h"
#include "recorder/ticker.h"

#include <errno.h>

enum {
  FLUSHES_OF_DOUBT = 3 /* one can fall between the last word and the end itself */
};

static bool signed_off;
static int flushes_until_lapse; /* of a sign-off that is in doubt; otherwise 0 */
static bool has_job, hooks_removed;
static size_t gc_count_at_fork;

/* `allocations` is stored plus one, and only a Ruby thread can ask for it. */
static void flush(uint64_t allocations, bool is_last)
{
  TM_TELL_SOURCES(flush);
  tm_regions_flush();
  tm_threads_flush();
  tm_tree_flush_tally();
  tm_fibers_flush_tally();
  TM_WRITE(TM_RECORD_PROGRESS, tm_now(), rb_gc_count() - tm_gc_is_running(), tm_facts_peak_rss(),
           allocations, is_last);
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
  flush(allocations, true);
  tm_spool_close();
  tm_recorder.phase = TM_PHASE_ENDED;
}

void tm_recorder_end_if_asked(bool is_put_off)
{
  bool is_asked = tm_recorder.control->stopped && !is_put_off;
  if (!is_asked && !tm_recorder.out_of_memory && !tm_spool_has_failed())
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

void tm_recorder_finish(void)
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
  if (tm_recording()) {
    TmRubyThread *thread = tm_thread_current();
    if (!thread)
      return;
    tm_shutdown_restore_hooks();
    tm_forks_follow_up();
    TM_TELL_SOURCES(job);
    if (tm_room_is_short() && tm_recording())
      renumber(thread);
  } else if (!hooks_removed && tm_thread_current()) {
    hooks_removed = true;
    tm_threads_stop();
    TM_TELL_SOURCES(stop);
  }
}

static void begin_readings(void)
{
  TM_TELL_SOURCES(take_reading, NULL);
  if (has_job && tm_ticker_start())
    return;
  tm_lock();
  TM_WRITE(TM_RECORD_NOTICE, TM_NOTICE_NO_TIMER);
  if (tm_recorder.control->sample)
    end(0);
  tm_unlock();
}

static void before_fork(void)
{
  tm_forks_before();
  tm_lock();
  if (tm_recorder.phase == TM_PHASE_RECORDING)
    gc_count_at_fork = rb_gc_count();
}

static void after_fork_in_parent(void)
{
  tm_unlock();
}

static void after_fork_in_child(void)
{
  tm_spool_detach();
  if (tm_recorder.phase == TM_PHASE_RECORDING)
    tm_recorder.phase = TM_PHASE_FORKED;
  tm_unlock();
  if (tm_recorder.phase == TM_PHASE_FORKED)
    tm_job_request();
}

static bool resume_after_fork(void)
{
  int saved = errno;
  VALUE survivor = rb_thread_current();
  tm_gc_count_allocations_from_now();

  tm_lock();
  signed_off = false;
  tm_threads_drop_others(survivor);
  bool opened = tm_threads && !tm_recorder.control->stopped && tm_spool_open();
  tm_recorder.phase = opened ? TM_PHASE_RECORDING : TM_PHASE_ENDED;
  if (opened) {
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
    begin_readings();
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

/* Returns false if the session is over, or this process has nowhere to write. */
static VALUE native_open(VALUE native, VALUE path, VALUE program, VALUE library_dirs)
{
  tm_recorder.control = tm_access_init(tm_string_text(path)) ? tm_access_map_control() : NULL;
  if (!tm_recorder.control || tm_recorder.control->stopped)
    return tm_boolean(false);
  tm_facts_gather(program, library_dirs);
  TM_TELL_SOURCES(prepare, native);
  TM_TELL_SOURCES(open);
  if (!tm_tree_init() || !tm_regions_init()) {
    tm_recorder.control->write_errno = ENOMEM;
    return tm_boolean(false);
  }
  return tm_boolean(tm_spool_open());
}

static VALUE native_start(VALUE native)
{
  tm_shutdown_prepare();
  tm_forks_init();
  has_job = tm_jobs_init(job);
  if (!tm_threads_start())
    return tm_vm.nil;

  tm_recorder.resume_after_fork = resume_after_fork;
  pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
  tm_gc_count_allocations_from_now();
  TM_TELL_SOURCES(start);
  tm_lock();
  tm_facts_write(rb_gc_count());
  tm_recorder.phase = TM_PHASE_RECORDING;
  tm_unlock();
  begin_readings();
  return tm_vm.nil;
}

static VALUE native_check_layout(VALUE native, VALUE receiver, VALUE name)
{
  bool is_known = tm_vm_check_layout(receiver, tm_class_of(receiver), rb_sym2id(name));
  if (is_known)
    tm_lines_check_layout();
  return tm_boolean(is_known);
}

__attribute__((visibility("default"))) void Init_tidemark_native(void);

void Init_tidemark_native(void)
{
  tm_vm_init();
  VALUE native = rb_define_module_under(rb_define_module("TidemarkRecorder"), "Native");
  rb_define_singleton_method(native, "check_layout", RUBY_METHOD(native_check_layout), 2);
  rb_define_singleton_method(native, "open", RUBY_METHOD(native_open), 3);
  rb_define_singleton_method(native, "start", RUBY_METHOD(native_start), 0);
  tm_exits_define(native);
}
