#include "recorder/ractors.h"

#include "recorder/allocations.h"
#include "recorder/gc-events.h"
#include "recorder/recorder.h"
#include "recorder/spool-writer.h"
#include "recorder/threads.h"

#include <string.h>

static bool hooks_can_be_cut(void)
{
  return tm_vm.has_ractors && ruby_api_version[0] == 3;
}

/* A new Ractor allocates before it has a stack frame. If that starts a collection, these Rubies
 * read the missing frame to announce it (Ruby bug 18464). */
static bool gc_hooks_crash(void)
{
  return strverscmp(ruby_version, ruby_api_version[1] == 1 ? "3.1.4" : "3.2.3") < 0;
}

static void on_ractor_start(VALUE tracepoint, void *unused)
{
  if (tm_vm.has_ractors)
    return;
  bool recording = tm_recording();
  tm_vm.has_ractors = true;
  /* An allocation hook crashes several Rubies as a Ractor starts. */
  tm_allocations_stop();
  if (gc_hooks_crash())
    tm_gc_events_stop();
  if (!recording)
    return;

  tm_spool_notice(TM_NOTICE_RACTOR, 0, NULL);
  if (gc_hooks_crash() && tm_recorder.control->gc_data)
    tm_spool_notice(TM_NOTICE_GC_HOOKS_OFF, 0, ruby_version);
  if (hooks_can_be_cut() && tm_recorder.control->trace)
    tm_spool_notice(TM_NOTICE_TRACE_GAPS, 0, ruby_version);
}

VALUE tm_ractors_new_tracepoint(VALUE native)
{
  return rb_tracepoint_new(0, RUBY_EVENT_CALL, on_ractor_start, NULL);
}

VALUE tm_ractors_keep_tracepoint(VALUE native, VALUE tracepoint)
{
  rb_gc_register_mark_object(rb_obj_hide(tracepoint));
  return tm_vm.nil;
}

/* Where the switches cannot be read, the sign is a stall whose end was never announced. Without
 * either, they are left alone: setting them would silence another Ractor's own TracePoints. */
bool tm_ractors_may_have_cut_hooks(void)
{
  return (&ruby_vm_event_flags && !ruby_vm_event_flags) ||
         (hooks_can_be_cut() && tm_gc_is_running());
}

static void ignore_event(VALUE data, const TmEvent *event)
{
}

void tm_ractors_restore_hooks(void)
{
  tm_lock();
  bool cut = tm_ractors_may_have_cut_hooks();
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
    tm_ractors_restore_hooks();
}

VALUE tm_ractors_new_restoring_tracepoint(VALUE native)
{
  return rb_tracepoint_new(0, RUBY_EVENT_RETURN, on_tracepoint_switched, NULL);
}
