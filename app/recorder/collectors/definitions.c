#include "recorder/collectors/definitions.h"

#include "format/record.h"
#include "recorder/base/hooks.h"
#include "recorder/base/names.h"
#include "recorder/base/recorder.h"
#include "recorder/code/code-hooks.h"
#include "recorder/code/method-tables.h"
#include "recorder/code/values.h"
#include "recorder/collectors/matcher.h"
#include "recorder/collectors/targets.h"

#include <stdio.h>
#include <string.h>

/* The first four are empty in Ruby itself. */
typedef enum {
  METHOD_ADDED,
  SINGLETON_METHOD_ADDED,
  INHERITED,
  CONST_ADDED,
  APPEND_FEATURES,
  PREPEND_FEATURES,
  EXTEND_OBJECT,
  INITIALIZE_COPY,
  N_CALLBACKS,
  N_EMPTY_CALLBACKS = APPEND_FEATURES,
} Callback;

typedef VALUE CallbackFunction(VALUE self, VALUE argument);

static struct {
  const char *text;
  const VALUE *owner;
  ID name;
  CallbackFunction *original;
} callbacks[N_CALLBACKS] = {
    [METHOD_ADDED] = {"method_added", &rb_cModule},
    [SINGLETON_METHOD_ADDED] = {"singleton_method_added", &rb_cBasicObject},
    [INHERITED] = {"inherited", &rb_cClass},
    [CONST_ADDED] = {"const_added", &rb_cModule},
    [APPEND_FEATURES] = {"append_features", &rb_cModule},
    [PREPEND_FEATURES] = {"prepend_features", &rb_cModule},
    [EXTEND_OBJECT] = {"extend_object", &rb_cModule},
    [INITIALIZE_COPY] = {"initialize_copy", &rb_cModule},
};

static ID autoload_name;
static bool is_listening;

/* The last class made by Class.new, to tell its naming from a `class` statement's. It is only
 * ever compared. */
static VALUE last_anonymous_class;

static Callback empty_callback_named(ID name)
{
  Callback callback = 0;
  while (callback < N_EMPTY_CALLBACKS && callbacks[callback].name != name)
    callback++;
  return callback;
}

/* Returns whether that is new. */
static bool hook_callback(TmDefinition method)
{
  bool is_new = method.code && !tm_code_is_hooked(method.code);
  if (is_new)
    tm_code_hook(method.code);
  return is_new;
}

static bool hook_own_callbacks(VALUE holder)
{
  bool any_new = false;
  for (Callback callback = 0; callback < N_EMPTY_CALLBACKS; callback++)
    any_new |= hook_callback(tm_own_method(holder, callbacks[callback].name));
  return any_new;
}

static void method_added(VALUE holder, VALUE symbol)
{
  if (!tm_is_symbol(symbol) || !tm_is_module(holder))
    return;
  ID name = rb_sym2id(symbol);
  if (empty_callback_named(name) < N_EMPTY_CALLBACKS)
    hook_callback(tm_own_method(holder, name));
  tm_targets_method_added(holder, name);
}

static void module_changed(VALUE module, bool is_finished)
{
  VALUE attached;
  if (!tm_is_module(module))
    return;
  tm_targets_holder_changed(module, is_finished);
  if (tm_singleton_object(tm_class_of(module), &attached))
    tm_targets_holder_changed(tm_class_of(module), is_finished);
}

static void inherited(VALUE klass)
{
  if (tm_is_module(klass) && !tm_module_name(klass))
    last_anonymous_class = klass;
  module_changed(klass, false);
}

static bool may_name_collectors_class(VALUE outer, ID name)
{
  char path[TM_TEXT_MAX];
  const char *outer_name = outer == rb_cObject ? "" : tm_name_of_module(outer);
  if (!outer_name)
    return true;
  snprintf(path, sizeof path, "%s%s%s", outer_name, *outer_name ? "::" : "", tm_name_of_id(name));
  return tm_matcher_names_path(path);
}

/* Reading a constant that `autoload` has only promised would load it. A callback that goes on
 * through super has been seen already. */
static bool has_new_value(const TmRubyThread *thread)
{
  const TmVmFrame *caller = (const TmVmFrame *)((TmLevel)thread->context->frame + tm_vm.frame_size);
  const TmMethodEntry *method = tm_frame_method(caller);
  return !method || (method->called_name != callbacks[CONST_ADDED].name &&
                     (method->called_name != autoload_name || caller->iseq));
}

static void const_added(const TmRubyThread *thread, VALUE outer, VALUE symbol)
{
  if (!tm_is_symbol(symbol) || !tm_is_module(outer))
    return;
  ID name = rb_sym2id(symbol);
  if (!may_name_collectors_class(outer, name) || !has_new_value(thread) ||
      tm_is_true(rb_autoload_p(outer, name)) || !rb_const_defined_at(outer, name))
    return;
  VALUE value = rb_const_get_at(outer, name);
  TmDefinition method = {0};
  if (tm_is_module(value))
    module_changed(value, value == last_anonymous_class ||
                              tm_table_next(tm_table_of_module(value), &(int){0}, &method));
}

static void handle(const TmRubyThread *thread, Callback callback, VALUE self, VALUE argument)
{
  switch (callback) {
  case METHOD_ADDED:
    method_added(self, argument);
    break;
  case SINGLETON_METHOD_ADDED:
    method_added(tm_class_of(self), argument);
    break;
  case INHERITED:
    inherited(argument);
    break;
  case CONST_ADDED:
    const_added(thread, self, argument);
    break;
  case APPEND_FEATURES:
  case PREPEND_FEATURES:
    tm_targets_mixed_in(argument, self);
    break;
  case EXTEND_OBJECT:
    tm_targets_mixed_in(tm_class_of(argument), self);
    break;
  default:
    module_changed(self, true);
    break;
  }
  tm_matcher_forget();
  tm_code_hooks_commit();
}

static VALUE run_callback(Callback callback, VALUE self, VALUE argument)
{
  VALUE result = callbacks[callback].original(self, argument);
  TmRubyThread *thread = is_listening && tm_recording() ? tm_thread_current() : NULL;
  if (thread)
    handle(thread, callback, self, argument);
  return result;
}

#define REPLACEMENT(function, callback)             \
  static VALUE function(VALUE self, VALUE argument) \
  {                                                 \
    return run_callback(callback, self, argument);  \
  }

REPLACEMENT(on_method_added, METHOD_ADDED)
REPLACEMENT(on_singleton_method_added, SINGLETON_METHOD_ADDED)
REPLACEMENT(on_inherited, INHERITED)
REPLACEMENT(on_const_added, CONST_ADDED)
REPLACEMENT(on_append_features, APPEND_FEATURES)
REPLACEMENT(on_prepend_features, PREPEND_FEATURES)
REPLACEMENT(on_extend_object, EXTEND_OBJECT)
REPLACEMENT(on_initialize_copy, INITIALIZE_COPY)

/* A Binding would allocate. The arguments lie where the caller's stack ends, after the receiver
 * unless the callback is a block, and a splat has put them in an Array. */
static VALUE first_argument(const TmEvent *event)
{
  const TmVmFrame *caller = (const TmVmFrame *)((TmLevel)event->frame + tm_vm.frame_size);
  const VALUE *values = caller->sp;
  VALUE value = values[values[0] == event->self];
  return tm_has_type(value, RUBY_TYPE_ARRAY) ? rb_ary_entry(value, 0) : value;
}

void tm_definitions_note_call(const TmRubyThread *thread, const TmEvent *event, ID name)
{
  Callback callback = empty_callback_named(name);
  if (callback < N_EMPTY_CALLBACKS)
    handle(thread, callback, event->self, first_argument(event));
}

/* `def self.singleton_method_added` is announced to itself alone. */
static void on_body_end(VALUE data, const TmEvent *event)
{
  TmRubyThread *thread = tm_recording() ? tm_thread_of(event) : NULL;
  if (!thread)
    return;
  VALUE module = event->self, singleton = tm_class_of(module);
  bool in_singleton = hook_own_callbacks(singleton), in_module = hook_own_callbacks(module);
  if (in_singleton || in_module) {
    tm_targets_rescan(module);
    tm_targets_rescan(singleton);
  }
  module_changed(module, true);
  tm_matcher_forget();
  tm_code_hooks_commit();
}

static void scan_existing(VALUE holder, void *unused)
{
  hook_own_callbacks(holder);
  tm_targets_scan_existing(holder);
}

static CallbackFunction *const REPLACEMENTS[N_CALLBACKS] = {
    [METHOD_ADDED] = on_method_added,
    [SINGLETON_METHOD_ADDED] = on_singleton_method_added,
    [INHERITED] = on_inherited,
    [CONST_ADDED] = on_const_added,
    [APPEND_FEATURES] = on_append_features,
    [PREPEND_FEATURES] = on_prepend_features,
    [EXTEND_OBJECT] = on_extend_object,
    [INITIALIZE_COPY] = on_initialize_copy,
};

/* The original stays known, for a caller that still has the replacement after the session. */
static void replace(Callback callback)
{
  callbacks[callback].name = rb_intern(callbacks[callback].text);
  TmFunction *original = tm_replace_function(*callbacks[callback].owner, callbacks[callback].name,
                                             1, RUBY_METHOD(REPLACEMENTS[callback]));
  if (original)
    callbacks[callback].original = (CallbackFunction *)original;
}

void tm_definitions_start(void)
{
  autoload_name = rb_intern("autoload");
  for (Callback callback = 0; callback < INITIALIZE_COPY; callback++)
    replace(callback);
  /* Later Rubies announce the copy as it is named. */
  if (tm_ruby_is_before(3, 2))
    replace(INITIALIZE_COPY);
  tm_each_module(scan_existing, NULL);
  tm_vm_add_hook(on_body_end, RUBY_EVENT_END);
  is_listening = true;
}

void tm_definitions_stop(void)
{
  is_listening = false;
  last_anonymous_class = 0;
  tm_vm_remove_hook(on_body_end);
  for (Callback callback = 0; callback < N_CALLBACKS; callback++)
    tm_restore_function(*callbacks[callback].owner, RUBY_METHOD(REPLACEMENTS[callback]),
                        RUBY_METHOD(callbacks[callback].original));
}

void tm_definitions_hide_callbacks(void)
{
  for (Callback callback = 0; callback < N_EMPTY_CALLBACKS; callback++)
    tm_methods_hide(*callbacks[callback].owner, callbacks[callback].text);
}
