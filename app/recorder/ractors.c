/* Keeps hooks from harming a program that uses Ractors, and Ractors from ending the recording.
 *
 * Up to Ruby 3.4 each Ractor has its own hooks, but the switches that make Ruby announce calls and
 * GCs are shared, and freeing any Ractor turns them off (Ruby bug 19112). Up to 3.2, so
 * does disabling a TracePoint that was aimed at a define_method. */
#include "recorder/base/gc-state.h"
#include "recorder/base/job-requests.h"
#include "recorder/base/recorder.h"
#include "recorder/base/source.h"
#include "recorder/base/spool-writer.h"
#include "recorder/code/values.h"
#include "recorder/gc/gc-events.h"

void rb_gc_register_address(VALUE *address);
extern const void *ruby_single_main_ractor __attribute__((weak)); /* up to 3.2 */

enum {
  MAX_TRACEPOINTS = 3
};

static VALUE tracepoints[MAX_TRACEPOINTS]; /* the session's */
static size_t n_tracepoints;

static void on_ractor_start(VALUE tracepoint, void *unused)
{
  if (tm_vm.has_ractors)
    return;
  if (tm_recording())
    tm_spool_notice(TM_NOTICE_RACTOR, 0, NULL);
  tm_vm.has_ractors = true;
  TM_TELL_SOURCES(meet_ractor);
}

/* To aim at Ractor.new. */
static VALUE new_tracepoint(VALUE native)
{
  return rb_tracepoint_new(0, RUBY_EVENT_CALL, on_ractor_start, NULL);
}

/* Also hides it from a program that disables every TracePoint it can find. Up to Ruby 3.4, no hook
 * on a method's body fires unless some targeted TracePoint is enabled. */
static VALUE keep_tracepoint(VALUE native, VALUE tracepoint)
{
  if (n_tracepoints < MAX_TRACEPOINTS)
    tracepoints[n_tracepoints++] = rb_obj_hide(tracepoint);
  return tm_vm.nil;
}

/* Where the switches cannot be read, the sign is a stall whose end was never announced. Without
 * either, they are left alone: setting them would silence another Ractor's own TracePoints. */
static bool may_have_cut_hooks(void)
{
  return (&ruby_vm_event_flags && !ruby_vm_event_flags) ||
         (tm_vm.has_ractors && ruby_api_version[0] == 3 && tm_gc_is_running());
}

static void ignore_event(VALUE data, const TmEvent *event)
{
}

/* Call on a thread of the main Ractor, outside any GC. */
static void restore_hooks(void)
{
  tm_lock();
  bool cut = may_have_cut_hooks();
  tm_unlock();
  if (!cut)
    return;
  tm_gc_events_abandon_stall();
  tm_vm.epoch++; /* a GC may have passed unannounced */
  /* Any change of hooks sets the switches for all of this Ractor's. */
  tm_vm_add_hook(ignore_event, RUBY_EVENT_THREAD_BEGIN);
  tm_vm_remove_hook(ignore_event);
}

static void on_tracepoint_switched(VALUE tracepoint, void *unused)
{
  if (tm_recording() && tm_thread_current())
    restore_hooks();
}

/* To aim at the methods that disable a TracePoint. */
static VALUE new_restoring_tracepoint(VALUE native)
{
  return rb_tracepoint_new(0, RUBY_EVENT_RETURN, on_tracepoint_switched, NULL);
}

static void prepare(VALUE native)
{
  rb_define_singleton_method(native, "ractor_tracepoint", RUBY_METHOD(new_tracepoint), 0);
  rb_define_singleton_method(native, "restoring_tracepoint", RUBY_METHOD(new_restoring_tracepoint),
                             0);
  rb_define_singleton_method(native, "keep_tracepoint", RUBY_METHOD(keep_tracepoint), 1);
  for (size_t i = 0; i < MAX_TRACEPOINTS; i++)
    rb_gc_register_address(&tracepoints[i]);
}

static void count_ractor(VALUE object, void *count)
{
  VALUE klass = tm_has_type(object, RUBY_TYPE_DATA) ? tm_class_of(object) : 0;
  *(size_t *)count += klass && rb_class_inherited_p(klass, rb_cRactor) == tm_vm.yes;
}

/* One that has ended matters until it is freed, and Ractor.count leaves it out. */
static void open_session(void)
{
  size_t count = 0;
  if (!tm_recorder.is_late || tm_vm.has_ractors)
    return;
  if (&ruby_single_main_ractor && ruby_single_main_ractor)
    return;
  tm_each_object(count_ractor, &count);
  tm_vm.has_ractors = count > 1;
}

static void start(void)
{
  if (tm_vm.has_ractors)
    tm_spool_notice(TM_NOTICE_RACTOR, 0, NULL);
}

static void stop(void)
{
  while (n_tracepoints > 0) {
    rb_tracepoint_disable(tracepoints[--n_tracepoints]);
    tracepoints[n_tracepoints] = 0;
  }
}

static void tick(TmWake *wake)
{
  if (tm_recorder.phase == TM_PHASE_RECORDING && may_have_cut_hooks())
    tm_job_request();
}

static void take_reading(TmRubyThread *thread)
{
  if (thread)
    restore_hooks();
}

const TmSource tm_ractors_source = {
    .prepare = prepare,
    .open = open_session,
    .start = start,
    .stop = stop,
    .tick = tick,
    .job = restore_hooks,
    .take_reading = take_reading,
};
