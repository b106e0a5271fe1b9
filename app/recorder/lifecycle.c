#include "recorder/recorder.h"

#include "recorder/allocations.h"
#include "recorder/exits.h"
#include "recorder/folder-access.h"
#include "recorder/forks.h"
#include "recorder/gc-events.h"
#include "recorder/heap-figures.h"
#include "recorder/job-requests.h"
#include "recorder/nearest.h"
#include "recorder/process-facts.h"
#include "recorder/ractors.h"
#include "recorder/regions.h"
#include "recorder/resident.h"
#include "recorder/sampler.h"
#include "recorder/shutdown.h"
#include "recorder/spool-writer.h"
#include "recorder/ticker.h"
#include "recorder/tracer.h"
#include "recorder/watch.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
  FLUSHES_OF_DOUBT = 3 /* one can fall between the last word and the end itself */
};

TmRecorder tm_recorder = {.lock = PTHREAD_MUTEX_INITIALIZER};

static atomic_bool out_of_memory;
static bool signed_off;
static int flushes_until_lapse; /* of a sign-off that is in doubt; otherwise 0 */
static bool hooks_removed;
static size_t gc_count_at_fork;

void *tm_grow(void *memory, size_t old_size, size_t new_size)
{
  char *grown = realloc(memory, new_size);
  if (grown)
    memset(grown + old_size, 0, new_size - old_size);
  else
    out_of_memory = true;
  return grown;
}

/* `allocations` is stored plus one, and only a Ruby thread can ask for it. */
static void flush(uint64_t allocations, bool is_last)
{
  tm_sampler_flush();
  if (tm_recorder.control->trace)
    tm_tracer_flush();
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
  if (out_of_memory)
    TM_WRITE(TM_RECORD_NOTICE, TM_NOTICE_OUT_OF_MEMORY);
  flush(allocations, true);
  tm_spool_close();
  tm_recorder.phase = TM_PHASE_ENDED;
}

void tm_recorder_end_if_asked(void)
{
  if (!tm_recorder.control->stopped && !out_of_memory && !tm_spool_has_failed())
    return;
  end(0);
  tm_job_request();
}

/* Brings the current thread's figures up to this moment. */
static uint64_t catch_up(void)
{
  TmRubyThread *thread = tm_thread_current();
  if (thread) {
    tm_ractors_restore_hooks();
    tm_sampler_catch_up(0);
    tm_tracer_charge(thread);
    tm_heap_figures_look();
  }
  return tm_gc_allocations() + 1;
}

static void sign_off(uint64_t allocations, bool is_certain)
{
  tm_lock();
  tm_resident_sign_off();
  flush(allocations, true);
  signed_off = true;
  flushes_until_lapse = is_certain ? 0 : FLUSHES_OF_DOUBT;
  tm_unlock();
}

void tm_recorder_sign_off(void)
{
  if (tm_recording())
    sign_off(catch_up(), true);
}

void tm_recorder_sign_off_in_case(void)
{
  if (tm_recording())
    sign_off(catch_up(), false);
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
  tm_nearest_report();
  tm_heap_figures_write_pools();
  tm_lock();
  tm_spool_close();
  tm_unlock();
}

void tm_recorder_job(void *unused)
{
  if (tm_recording()) {
    if (!tm_thread_current())
      return;
    tm_shutdown_restore_hooks();
    tm_forks_follow_up();
    tm_allocations_resume();
    tm_ractors_restore_hooks();
    tm_sampler_catch_up(0);
    tm_heap_figures_job();
  } else if (!hooks_removed && tm_thread_current()) {
    hooks_removed = true;
    tm_tracer_stop();
    tm_watch_stop();
    tm_allocations_stop();
    tm_gc_events_stop();
    tm_threads_stop();
  }
}

static void start_ticker(void)
{
  if (tm_ticker_start())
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

bool tm_recorder_resume_after_fork(void)
{
  int saved = errno;
  VALUE survivor = rb_thread_current();
  tm_gc_events_after_fork();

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
    tm_allocations_reseed();
  }
  tm_unlock();

  tm_forks_child_has_begun();
  if (opened) {
    tm_regions_settle(tm_threads);
    start_ticker();
  }
  errno = saved;
  return tm_recorder.phase == TM_PHASE_RECORDING;
}

/* For C code that calls exit(), which passes Ruby's clean-up by. */
__attribute__((destructor)) static void on_c_exit(void)
{
  if (tm_recorder.phase == TM_PHASE_RECORDING && ruby_native_thread_p())
    sign_off(ruby_thread_has_gvl_p() ? catch_up() : tm_gc_allocations() + 1, true);
}

/* Returns false if the session is over, or this process has nowhere to write. */
static VALUE native_open(VALUE native, VALUE path, VALUE program, VALUE library_dirs)
{
  tm_recorder.control = tm_access_init(tm_string_text(path)) ? tm_access_map_control() : NULL;
  if (!tm_recorder.control || tm_recorder.control->stopped)
    return tm_boolean(false);
  tm_facts_gather(program, library_dirs);
  tm_gc_events_prepare();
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
  tm_tracer_init();
  tm_ticker_init();
  if (!tm_threads_start())
    return tm_vm.nil;

  pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
  tm_tracer_ensure_hook(tm_threads, NULL);
  tm_allocations_start();
  tm_gc_events_start();
  tm_lock();
  tm_facts_write(rb_gc_count());
  tm_recorder.phase = TM_PHASE_RECORDING;
  tm_unlock();
  start_ticker();
  return tm_vm.nil;
}

static VALUE native_check_layout(VALUE native, VALUE receiver, VALUE name)
{
  return tm_boolean(tm_vm_check_layout(receiver, tm_class_of(receiver), rb_sym2id(name)));
}

static VALUE native_has_collectors(VALUE native)
{
  return tm_boolean(tm_recorder.control->n_collectors > 0);
}

__attribute__((visibility("default"))) void Init_tidemark_native(void);

void Init_tidemark_native(void)
{
  tm_vm_init();
  VALUE native = rb_define_module_under(rb_define_module("TidemarkRecorder"), "Native");
  rb_define_singleton_method(native, "check_layout", RUBY_METHOD(native_check_layout), 2);
  rb_define_singleton_method(native, "open", RUBY_METHOD(native_open), 3);
  rb_define_singleton_method(native, "collectors?", RUBY_METHOD(native_has_collectors), 0);
  rb_define_singleton_method(native, "start", RUBY_METHOD(native_start), 0);
  tm_watch_define(native);
  tm_exits_define(native);
}
