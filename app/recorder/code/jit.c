#include "recorder/code/jit.h"

#include "recorder/base/recorder.h"
#include "recorder/base/source.h"
#include "recorder/code/code-hooks.h"
#include "recorder/code/method-tables.h"
#include "recorder/code/untracing.h"
#include "recorder/code/values.h"

enum {
  CONTEXT_SEARCH_END = 32 /* in words */
};

static VALUE tracepoint, enable, keywords;
static bool is_stale;
static size_t gc_count_at_fork; /* or at loading, which may have followed one */
static size_t event_field;      /* the word of a context that holds the event being announced */

static const TmEvent no_event;

static VALUE leave_own_code(VALUE data)
{
  TmRubyThread *thread = tm_thread_current();
  const TmEvent **event = (const TmEvent **)data;
  rb_tracepoint_disable(tracepoint);
  if (*event == &no_event)
    *event = NULL;
  if (thread)
    thread->own_code = 0;
  return tm_vm.nil;
}

static VALUE enable_tracepoint(VALUE unused)
{
  return tm_call(enable, 1, &keywords, true);
}

void tm_jit_note_stale_code(void)
{
  is_stale = true;
}

/* Enabling a TracePoint is the one way to make the JITs start again. If it is enabled, another
 * thread is in this loop. */
void tm_jit_discard_stale_code(void)
{
  while (is_stale && event_field && !rb_tracepoint_enabled_p(tracepoint)) {
    is_stale = false;
    TmRubyThread *thread = tm_thread_current();
    const TmContext *context = thread ? thread->context : tm_vm_current_context();
    if (thread)
      thread->own_code = (TmLevel)context->frame;
    /* Ruby announces nothing to the program's TracePoints while an event is under way. */
    const TmEvent **event = (const TmEvent **)context + event_field;
    *event = *event ? *event : &no_event;
    rb_ensure(enable_tracepoint, tm_vm.nil, leave_own_code, (VALUE)event);
  }
}

static void find_event_field(VALUE self, void *unused)
{
  const TmEvent *event = rb_tracearg_from_tracepoint(self);
  for (size_t i = 0; !event_field && i < CONTEXT_SEARCH_END; i++)
    if (((const TmEvent *const *)event->context)[i] == event)
      event_field = i;
}

static VALUE keep(VALUE object)
{
  rb_gc_register_mark_object(object);
  return object;
}

VALUE tm_jit_aim_tracepoint(VALUE probe)
{
  tracepoint = keep(rb_tracepoint_new(0, RUBY_EVENT_B_CALL, find_event_field, NULL));
  enable = keep(rb_obj_method(tracepoint, tm_symbol("enable")));
  keywords = keep(rb_hash_new());
  rb_hash_aset(keywords, tm_symbol("target"), probe);
  enable_tracepoint(tm_vm.nil);
  rb_obj_hide(enable); /* from ObjectSpace.each_object */
  return rb_obj_hide(tracepoint);
}

bool tm_jit_is_understood(void)
{
  return event_field != 0;
}

static void note_fork(void)
{
  gc_count_at_fork = rb_gc_count();
}

/* In a forked child, Ruby 4.0 can crash on the stacks of the parent's threads until a whole GC has
 * freed them. */
static bool may_free_code(void)
{
  return tm_ruby_is_before(4, 0) || rb_gc_count() >= gc_count_at_fork + 2;
}

/* From Ruby 3.3, YJIT reuses the memory of discarded code only when it is told to, and compiles
 * nothing more once its memory is full. */
static void free_discarded_code(void)
{
  VALUE yjit = tm_loaded_constant(tm_loaded_constant(rb_cObject, "RubyVM"), "YJIT");
  ID name = rb_intern("code_gc");
  if (may_free_code() && tm_is_module(yjit) && tm_method_tables_check_layout() &&
      tm_visible_method(tm_class_of(yjit), name).kind != TM_BODY_NONE)
    rb_funcallv(yjit, name, 0, NULL);
}

static VALUE learn_hook_layout(VALUE native, VALUE probe)
{
  tm_code_hooks_check_layout(probe);
  return tm_vm.nil;
}

static void prepare(VALUE native)
{
  rb_define_singleton_method(native, "learn_hook_layout", RUBY_METHOD(learn_hook_layout), 1);
  note_fork();
  pthread_atfork(NULL, NULL, note_fork);
}

static void open_session(void)
{
  if (tm_recorder.control->trace || tm_recorder.control->n_collectors > 0)
    tm_untracing_prepare();
}

/* Aiming the session's TracePoints has discarded what was compiled so far. */
static void start(void)
{
  if (tm_recorder.is_late)
    free_discarded_code();
}

static void stop(void)
{
  tm_code_hooks_remove_all();
  tm_untracing_undo();
  bool was_stale = is_stale;
  tm_jit_discard_stale_code();
  if (was_stale)
    free_discarded_code();
  is_stale = false;
}

const TmSource tm_code_source = {
    .prepare = prepare, .open = open_session, .start = start, .stop = stop};
