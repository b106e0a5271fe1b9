#include "recorder/shutdown.h"

#include "recorder/base/gc-state.h"
#include "recorder/base/gvl-hooks.h"
#include "recorder/base/job-requests.h"
#include "recorder/base/source.h"
#include "recorder/base/spool-writer.h"
#include "recorder/base/threads.h"
#include "recorder/base/waking.h"
#include "recorder/lifecycle.h"

#include <dlfcn.h>

enum {
  QUIET_TURNS = 2, /* before 3.4, Ruby runs each batch of finalizers backwards */
  MAX_TURNS = 64,
};

static atomic_bool awaiting_drop;
static bool has_begun;
static size_t gc_count_before_drop;
static VALUE first_finalizer, turn_finalizer;
static struct {
  int taken, quiet;
  uint64_t allocations; /* as the last one ended */
} turns;

static void canary(VALUE data, const TmEvent *event)
{
}

/* Where the switches can be read, no hook is changed to find out: on 3.1 that walks the heap. */
static bool hooks_were_dropped(void)
{
  if (&ruby_vm_event_flags)
    return !ruby_vm_event_flags;
  if (!tm_vm_remove_hook(canary))
    return true;
  tm_vm_add_hook(canary, RUBY_EVENT_THREAD_BEGIN);
  return false;
}

static void restore(void)
{
  awaiting_drop = false;
  tm_vm.epoch++;
  /* Adding a hook allocates, and nothing would announce a GC that this began. */
  bool was_disabled = tm_is_true(rb_gc_disable_no_rest ? rb_gc_disable_no_rest() : rb_gc_disable());
  tm_vm_restore_hooks();
  if (!was_disabled)
    rb_gc_enable();
  if (rb_gc_count() != gc_count_before_drop)
    tm_spool_notice(TM_NOTICE_SHUTDOWN_GAP, rb_gc_count() - gc_count_before_drop, NULL);
}

void tm_shutdown_restore_hooks(void)
{
  if (awaiting_drop && hooks_were_dropped())
    restore();
}

/* With a `call` of its own, since the program may redefine that of every Proc. */
static VALUE new_finalizer(VALUE (*body)(VALUE, VALUE, int, const VALUE *, VALUE))
{
  VALUE proc = rb_proc_new(body, tm_vm.nil);
  rb_gc_register_mark_object(proc);
  rb_define_alias(rb_singleton_class(proc), "call", "call");
  return proc;
}

static void add_finalizer(VALUE finalizer)
{
  VALUE sentinel = rb_obj_alloc(rb_cObject);
  rb_gc_register_mark_object(sentinel);
  rb_define_finalizer(sentinel, finalizer);
}

static VALUE before_finalizers(VALUE id, VALUE data, int argc, const VALUE *argv, VALUE block)
{
  if (awaiting_drop && tm_recording())
    restore();
  return tm_vm.nil;
}

/* Goes to the back of the queue until it is alone there. A finalizer cannot add another without
 * allocating. */
static VALUE take_turn(VALUE id, VALUE data, int argc, const VALUE *argv, VALUE block)
{
  tm_waking_end(); /* the recorder may have been attached after the at_exit blocks */
  if (!tm_recording())
    return tm_vm.nil;
  turns.quiet = tm_gc_allocations() == turns.allocations ? turns.quiet + 1 : 0;
  if (turns.quiet == QUIET_TURNS || ++turns.taken == MAX_TURNS) {
    tm_recorder_finish();
    return tm_vm.nil;
  }
  before_finalizers(id, data, argc, argv, block);
  add_finalizer(turn_finalizer);
  turns.allocations = tm_gc_allocations();
  return tm_vm.nil;
}

static void on_thread_resumed(uint32_t event, const VALUE *thread, void *data)
{
  if (awaiting_drop)
    tm_job_request();
}

/* A thread runs a job that is due before it notices that it was killed. */
static void request_job_of_every_thread(void)
{
  tm_job_request();
  if (rb_postponed_job_preregister)
    return;
  const TmContext **current = dlsym(RTLD_DEFAULT, "ruby_current_ec");
  if (!current)
    return;
  const TmContext *own = *current;
  tm_lock();
  for (const TmRubyThread *thread = tm_threads; thread; thread = thread->next) {
    *current = thread->context;
    if (tm_thread_is_alive(thread))
      tm_job_request();
  }
  *current = own;
  tm_unlock();
}

/* Only the blocks of libraries that were loaded ahead of the recorder come after this. */
static void after_at_exit(VALUE unused)
{
  has_begun = true;
  tm_waking_end();
  if (!tm_recording())
    return;
  TM_TELL_SOURCES(last_look);
  /* Ruby would ask the program's own respond_to?, if there is one. */
  rb_undef_method(rb_singleton_class(first_finalizer), "respond_to?");
  rb_undef_method(rb_singleton_class(turn_finalizer), "respond_to?");
  /* The newest finalizer runs first before 3.4, and the oldest since. */
  add_finalizer(first_finalizer);
  if (!&ruby_vm_event_flags)
    tm_vm_add_hook(canary, RUBY_EVENT_THREAD_BEGIN);
  gc_count_before_drop = rb_gc_count();
  awaiting_drop = true;
  request_job_of_every_thread();
}

void tm_shutdown_prepare(void)
{
  first_finalizer = new_finalizer(before_finalizers);
  turn_finalizer = new_finalizer(take_turn);
  rb_set_end_proc(after_at_exit, tm_vm.nil);
  add_finalizer(turn_finalizer);
}

void tm_shutdown_watch(void)
{
  if (rb_postponed_job_preregister)
    tm_gvl_hooks_add(on_thread_resumed, RUBY_THREAD_EVENT_RESUMED);
}

bool tm_shutdown_has_begun(void)
{
  return has_begun;
}
