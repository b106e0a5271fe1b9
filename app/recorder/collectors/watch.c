#include "recorder/collectors/watch.h"

#include "recorder/base/hooks.h"
#include "recorder/base/names.h"
#include "recorder/base/recorder.h"
#include "recorder/base/source.h"
#include "recorder/base/spare-stack.h"
#include "recorder/base/spool-writer.h"
#include "recorder/code/code-hooks.h"
#include "recorder/code/untracing.h"
#include "recorder/collectors/calls.h"
#include "recorder/collectors/definitions.h"
#include "recorder/collectors/matcher.h"
#include "recorder/collectors/nearest.h"
#include "recorder/collectors/targets.h"

enum {
  C_EVENTS = RUBY_EVENT_C_CALL | RUBY_EVENT_C_RETURN
};

static bool is_watching, sees_c_calls, reads_tables;
static TmCallListener *call_listener;

void tm_watch_report_calls_to(TmCallListener *listener)
{
  call_listener = listener;
}

static void report(TmRubyThread *thread, const TmEvent *event, bool is_call)
{
  if (is_call) {
    tm_raise_if_stack_is_full();
    tm_calls_enter(thread, event, &sees_c_calls);
    if (call_listener)
      call_listener(thread, event);
  } else {
    tm_calls_leave(thread, event);
  }
}

static TmRubyThread *listening_thread(const TmEvent *event)
{
  TmRubyThread *thread = tm_recording() ? tm_thread_of(event) : NULL;
  return thread && !thread->own_code ? thread : NULL;
}

/* The body of a define_method announces itself as a block, and may be run as one too. */
static void on_code_event(VALUE data, const TmEvent *event)
{
  TmRubyThread *thread = listening_thread(event);
  if (!thread || tm_frame_kind(event->frame) != TM_FRAME_KIND_METHOD)
    return;
  const TmMethodEntry *method = tm_frame_method(event->frame);
  if (!method)
    return;
  ID name = method->called_name;
  bool is_call = tm_event_is_ruby_call(event);
  if (tm_matcher_wants_id(name))
    report(thread, event, is_call);
  if (is_call && reads_tables)
    tm_definitions_note_call(thread, event, name);
}

static void on_global_event(VALUE data, const TmEvent *event)
{
  if (!(event->kind & C_EVENTS)) {
    on_code_event(data, event);
    return;
  }
  TmRubyThread *thread = listening_thread(event);
  if (thread && tm_matcher_wants_id(event->called_name))
    report(thread, event, event->kind == RUBY_EVENT_C_CALL);
}

bool tm_watch_sees_c_calls(void)
{
  return sees_c_calls;
}

void tm_watch_c_calls(VALUE owner, ID name)
{
  if (sees_c_calls)
    return;
  sees_c_calls = true;
  const TmControl *control = tm_recorder.control;
  if (control->trace && control->initially_on)
    return; /* the tracer's hook never leaves, and sees them all */

  char label[TM_TEXT_MAX];
  tm_method_label(label, sizeof label, owner, tm_name_of_id(name));
  tm_spool_notice(TM_NOTICE_C_CALL_HOOK, 0, label);
  tm_vm_add_hook(on_global_event, C_EVENTS);
  tm_untracing_note_hook();
}

/* Only a call whose return will be heard of. */
static void meet_call(const TmRunningCall *call)
{
  const TmVmFrame *frame = call->frame;
  const TmMethodEntry *method =
      is_watching && tm_frame_kind(frame) == TM_FRAME_KIND_METHOD ? tm_frame_method(frame) : NULL;
  if (!method || !tm_matcher_wants_id(method->called_name))
    return;
  if (!reads_tables ||
      (tm_frame_is_c_method(frame) ? sees_c_calls : tm_code_is_hooked(frame->iseq)))
    tm_calls_adopt(call, method, &sees_c_calls);
}

static void stop(void)
{
  if (!is_watching)
    return;
  tm_vm_remove_hook(on_global_event);
  if (reads_tables)
    tm_definitions_stop();
  tm_targets_clear();
  tm_matcher_clear();
  is_watching = sees_c_calls = reads_tables = false;
}

static VALUE watch(VALUE native)
{
  is_watching = true;
  reads_tables = tm_code_hooks_listen(on_code_event);
  if (reads_tables) {
    tm_definitions_start();
    tm_code_hooks_commit();
  } else {
    tm_spool_notice(TM_NOTICE_EVERY_CALL_HOOK, 0, ruby_version);
    tm_vm_add_hook(on_global_event, C_EVENTS | RUBY_EVENT_CALL | RUBY_EVENT_RETURN);
    tm_untracing_note_hook();
  }
  return tm_vm.nil;
}

static VALUE has_collectors(VALUE native)
{
  return tm_boolean(tm_recorder.control->n_collectors > 0);
}

static void prepare(VALUE native)
{
  tm_definitions_hide_callbacks();
  rb_define_singleton_method(native, "collectors?", RUBY_METHOD(has_collectors), 0);
  rb_define_singleton_method(native, "watch", RUBY_METHOD(watch), 0);
}

static void finish(void)
{
  if (reads_tables)
    tm_nearest_report();
}

const TmSource tm_collectors_source = {
    .prepare = prepare,
    .finish = finish,
    .stop = stop,
    .meet_call = meet_call,
};
