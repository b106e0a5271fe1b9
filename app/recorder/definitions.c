#include "recorder/definitions.h"

#include "recorder/matcher.h"
#include "recorder/recorder.h"
#include "recorder/threads.h"

#include <string.h>

static VALUE watcher;

/* The last class made by Class.new, to tell its naming from a `class` statement's. It is only
 * ever compared. */
static VALUE last_anonymous_class;

static VALUE call_watcher(VALUE arguments)
{
  return rb_funcallv(watcher, rb_intern("handle"), 3, (const VALUE *)arguments);
}

static VALUE leave_own_code(VALUE unused)
{
  TmThread *thread = tm_thread_current();
  if (thread)
    thread->own_code = 0;
  tm_matcher_forget();
  return tm_vm.nil;
}

static TmThread *listening_thread(void)
{
  TmThread *thread = watcher && tm_recording() ? tm_thread_current() : NULL;
  return thread && !thread->own_code ? thread : NULL;
}

static void tell(TmThread *thread, const char *what, VALUE subject, VALUE detail)
{
  VALUE arguments[] = {tm_symbol(what), subject, detail};
  thread->own_code = (TmLevel)thread->context->frame;
  rb_ensure(call_watcher, (VALUE)arguments, leave_own_code, tm_vm.nil);
}

static bool is_callback(const char *name)
{
  return strcmp(name, "method_added") == 0 || strcmp(name, "singleton_method_added") == 0;
}

static VALUE on_method_added(VALUE holder, VALUE symbol)
{
  TmThread *thread = listening_thread();
  if (!thread || rb_obj_class(symbol) != rb_cSymbol || !tm_is_module(holder))
    return tm_vm.nil;
  const char *name = tm_string_text(rb_sym2str(symbol));
  if (is_callback(name))
    tell(thread, "callback_defined", holder, symbol);
  else if (tm_matcher_wants_name(name))
    tell(thread, "method_defined", holder, symbol);
  return tm_vm.nil;
}

static VALUE on_singleton_method_added(VALUE object, VALUE symbol)
{
  return on_method_added(tm_class_of(object), symbol);
}

static void tell_of_module(TmThread *thread, const char *what, VALUE module)
{
  tm_matcher_forget();
  if (tm_is_module(module) &&
      (tm_matcher_names_holder(module) || tm_matcher_names_holder(tm_class_of(module))))
    tell(thread, what, module, tm_vm.nil);
}

static VALUE on_ancestors_changed(VALUE ancestor, VALUE module)
{
  TmThread *thread = listening_thread();
  if (thread)
    tell_of_module(thread, "module_changed", module);
  return tm_vm.nil;
}

static VALUE on_inherited(VALUE superclass, VALUE klass)
{
  if (listening_thread() && tm_is_module(klass) && !tm_module_name(klass))
    last_anonymous_class = klass;
  return on_ancestors_changed(superclass, klass);
}

static VALUE on_const_added(VALUE module, VALUE symbol)
{
  TmThread *thread = listening_thread();
  if (!thread || rb_obj_class(symbol) != rb_cSymbol)
    return tm_vm.nil;
  ID name = rb_sym2id(symbol);
  if (tm_is_true(rb_autoload_p(module, name)) || !rb_const_defined_at(module, name))
    return tm_vm.nil;
  VALUE value = rb_const_get_at(module, name);
  tell_of_module(thread, value == last_anonymous_class ? "module_finished" : "module_changed",
                 value);
  return tm_vm.nil;
}

static void on_definition_event(VALUE tracepoint, void *unused)
{
  TmThread *thread = listening_thread();
  if (!thread)
    return;
  const TmEvent *event = rb_tracearg_from_tracepoint(tracepoint);
  if (event->kind == RUBY_EVENT_SCRIPT_COMPILED)
    tell(thread, "script_compiled", tracepoint, tm_vm.nil);
  else if (event->kind == RUBY_EVENT_END)
    tell_of_module(thread, "module_finished", event->self);
  else
    tell(thread, "callback_called", event->self, tm_vm.nil);
}

static VALUE new_definition_tracepoint(VALUE native)
{
  return rb_tracepoint_new(0, RUBY_EVENT_SCRIPT_COMPILED | RUBY_EVENT_END, on_definition_event,
                           NULL);
}

static VALUE new_callback_tracepoint(VALUE native)
{
  return rb_tracepoint_new(0, RUBY_EVENT_CALL, on_definition_event, NULL);
}

static VALUE replace_callback(VALUE native, VALUE holder, VALUE symbol)
{
  static const struct {
    const char *name;
    VALUE (*function)(VALUE, VALUE);
  } callbacks[] = {
      {"method_added", on_method_added},   {"singleton_method_added", on_singleton_method_added},
      {"inherited", on_inherited},         {"const_added", on_const_added},
      {"included", on_ancestors_changed},  {"extended", on_ancestors_changed},
      {"prepended", on_ancestors_changed},
  };
  rb_ext_ractor_safe(true);
  for (size_t i = 0; i < sizeof callbacks / sizeof *callbacks; i++)
    if (symbol == tm_symbol(callbacks[i].name))
      rb_define_private_method(holder, callbacks[i].name, RUBY_METHOD(callbacks[i].function), 1);
  rb_ext_ractor_safe(false);
  return tm_vm.nil;
}

static VALUE set_watcher(VALUE native, VALUE object)
{
  rb_gc_register_mark_object(object);
  return watcher = object;
}

void tm_definitions_define(VALUE native)
{
  rb_define_singleton_method(native, "watcher=", RUBY_METHOD(set_watcher), 1);
  rb_define_singleton_method(native, "replace_callback", RUBY_METHOD(replace_callback), 2);
  rb_define_singleton_method(native, "definition_tracepoint",
                             RUBY_METHOD(new_definition_tracepoint), 0);
  rb_define_singleton_method(native, "callback_tracepoint", RUBY_METHOD(new_callback_tracepoint),
                             0);
}
