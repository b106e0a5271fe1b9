#include "recorder/watch.h"

#include "recorder/code-hooks.h"
#include "recorder/definitions.h"
#include "recorder/hooks.h"
#include "recorder/matcher.h"
#include "recorder/method-tables.h"
#include "recorder/names.h"
#include "recorder/ractors.h"
#include "recorder/recorder.h"
#include "recorder/regions.h"
#include "recorder/spare-stack.h"
#include "recorder/spool-writer.h"
#include "recorder/tracer.h"

enum {
  C_EVENTS = RUBY_EVENT_C_CALL | RUBY_EVENT_C_RETURN
};

static bool sees_c_calls, reads_tables;

static void report(TmRubyThread *thread, const TmEvent *event, bool is_call)
{
  if (is_call) {
    tm_raise_if_stack_is_full();
    tm_regions_enter(thread, event, &sees_c_calls);
    tm_tracer_ensure_hook(thread, event);
  } else {
    tm_regions_leave(thread, event);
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
  bool is_call = event->kind & (RUBY_EVENT_CALL | RUBY_EVENT_B_CALL);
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

bool tm_watch_reads_tables(void)
{
  return reads_tables;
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
}

void tm_watch_stop(void)
{
  tm_vm_remove_hook(on_global_event);
}

static VALUE watch(VALUE native, VALUE probe)
{
  reads_tables = tm_method_tables_check_layout() && tm_code_hooks_init(probe, on_code_event);
  if (reads_tables) {
    tm_definitions_start();
    tm_code_hooks_commit();
  } else {
    tm_spool_notice(TM_NOTICE_EVERY_CALL_HOOK, 0, ruby_version);
    tm_vm_add_hook(on_global_event, C_EVENTS | RUBY_EVENT_CALL | RUBY_EVENT_RETURN);
  }
  return tm_vm.nil;
}

void tm_watch_define(VALUE native)
{
  rb_define_singleton_method(native, "watch", RUBY_METHOD(watch), 1);
  rb_define_singleton_method(native, "ractor_tracepoint", RUBY_METHOD(tm_ractors_new_tracepoint),
                             0);
  rb_define_singleton_method(native, "restoring_tracepoint",
                             RUBY_METHOD(tm_ractors_new_restoring_tracepoint), 0);
  rb_define_singleton_method(native, "keep_tracepoint", RUBY_METHOD(tm_ractors_keep_tracepoint), 1);
}
