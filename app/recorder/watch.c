#include "recorder/watch.h"

#include "recorder/matcher.h"
#include "recorder/ractors.h"
#include "recorder/recorder.h"
#include "recorder/regions.h"
#include "recorder/spool-writer.h"
#include "recorder/tracer.h"

static bool watching_c_calls;

static void report(const TmEvent *event, const void *source)
{
  TmThread *thread = tm_thread_of(event);
  if (!thread || thread->own_code)
    return;
  if (event->kind & (RUBY_EVENT_CALL | RUBY_EVENT_C_CALL)) {
    tm_regions_enter(thread, event, source);
    tm_tracer_ensure_hook(thread, event);
  } else {
    tm_regions_leave(thread, event);
  }
}

static void on_method_event(VALUE tracepoint, void *source)
{
  if (tm_recording())
    report(rb_tracearg_from_tracepoint(tracepoint), source);
}

static void on_c_event(VALUE data, const TmEvent *event)
{
  if (tm_recording() && tm_matcher_wants_id(event->called_name))
    report(event, &watching_c_calls);
}

static VALUE new_method_tracepoint(VALUE native)
{
  /* A number tells tracepoints apart; their addresses can change. */
  static uintptr_t count;
  return rb_tracepoint_new(0, RUBY_EVENT_CALL | RUBY_EVENT_RETURN, on_method_event,
                           (void *)++count);
}

static const char *symbol_text(VALUE symbol)
{
  return tm_string_text(rb_sym2str(symbol));
}

static VALUE watch_c_calls(VALUE native, VALUE owner, VALUE name)
{
  if (watching_c_calls)
    return tm_vm.nil;
  watching_c_calls = true;
  const TmControl *control = tm_recorder.control;
  if (control->trace && control->initially_on)
    return tm_vm.nil; /* the tracer's hook never leaves, and sees them all */

  char label[TM_TEXT_MAX];
  tm_method_label(label, sizeof label, owner, symbol_text(name));
  tm_spool_notice(TM_NOTICE_C_CALL_HOOK, 0, label);
  tm_vm_add_hook(on_c_event, RUBY_EVENT_C_CALL | RUBY_EVENT_C_RETURN);
  return tm_vm.nil;
}

void tm_watch_stop(void)
{
  tm_vm_remove_hook(on_c_event);
}

static VALUE matches(VALUE native, VALUE holder, VALUE owner, VALUE name)
{
  TmCallee call = {.receiver_class = holder, .owner = owner};
  return tm_boolean(tm_matcher_find_named(&call, symbol_text(name)).found);
}

static VALUE wants_anywhere(VALUE native, VALUE name)
{
  return tm_boolean(tm_matcher_wants_name_anywhere(symbol_text(name)));
}

static VALUE wants_label(VALUE native, VALUE label)
{
  return tm_boolean(tm_matcher_wants_name_anywhere(tm_string_text(label)));
}

static VALUE names_holder(VALUE native, VALUE holder)
{
  return tm_boolean(tm_matcher_names_holder(holder));
}

static VALUE is_universal(VALUE native, VALUE module)
{
  return tm_boolean(tm_matcher_is_universal(module));
}

static VALUE is_anonymous(VALUE native, VALUE holder)
{
  VALUE module = holder;
  tm_singleton_object(holder, &module);
  return tm_boolean(tm_is_module(module) && !tm_module_name(module));
}

static VALUE class_of(VALUE native, VALUE object)
{
  return tm_class_of(object);
}

static VALUE defines(VALUE native, VALUE holder, VALUE name)
{
  return tm_boolean(rb_method_boundp(holder, rb_sym2id(name), 0));
}

static void add_wanted(VALUE wanted, VALUE names)
{
  VALUE name;
  for (long i = 0; (name = rb_ary_entry(names, i)) != tm_vm.nil; i++)
    if (tm_matcher_wants_name(symbol_text(name)))
      rb_ary_push(wanted, name);
}

static VALUE wanted_methods(VALUE native, VALUE holder, VALUE inherited)
{
  VALUE wanted = rb_ary_new();
  add_wanted(wanted, rb_class_instance_methods(1, &inherited, holder));
  add_wanted(wanted, rb_class_private_instance_methods(1, &inherited, holder));
  return wanted;
}

static VALUE report_failure(VALUE native, VALUE message)
{
  tm_spool_notice(TM_NOTICE_WATCH_FAILED, 0, tm_string_text(message));
  return tm_vm.nil;
}

static VALUE report_limit(VALUE native, VALUE limit)
{
  tm_spool_notice(TM_NOTICE_TARGETS_FULL, (uint64_t)rb_num2long(limit), NULL);
  return tm_boolean(true);
}

void tm_watch_define(VALUE native)
{
  static const struct {
    const char *name;
    void (*function)(void);
    int arity;
  } methods[] = {
      {"anonymous?", RUBY_METHOD(is_anonymous), 1},
      {"class_of", RUBY_METHOD(class_of), 1},
      {"defines?", RUBY_METHOD(defines), 2},
      {"matches?", RUBY_METHOD(matches), 3},
      {"method_tracepoint", RUBY_METHOD(new_method_tracepoint), 0},
      {"names_holder?", RUBY_METHOD(names_holder), 1},
      {"ractor_tracepoint", RUBY_METHOD(tm_ractors_new_tracepoint), 0},
      {"report_failure", RUBY_METHOD(report_failure), 1},
      {"report_limit", RUBY_METHOD(report_limit), 1},
      {"universal?", RUBY_METHOD(is_universal), 1},
      {"wanted_methods", RUBY_METHOD(wanted_methods), 2},
      {"wants_anywhere?", RUBY_METHOD(wants_anywhere), 1},
      {"wants_label?", RUBY_METHOD(wants_label), 1},
      {"watch_c_calls", RUBY_METHOD(watch_c_calls), 2},
  };
  for (size_t i = 0; i < sizeof methods / sizeof *methods; i++)
    rb_define_singleton_method(native, methods[i].name, methods[i].function, methods[i].arity);
}
