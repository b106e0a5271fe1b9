/* The methods that tidemark_recorder.rb calls. */
#include "recorder/base/adoption.h"
#include "recorder/base/gvl-hooks.h"
#include "recorder/base/lines.h"
#include "recorder/base/recorder.h"
#include "recorder/base/source.h"
#include "recorder/base/waking.h"
#include "recorder/lifecycle.h"
#include "recorder/process-facts.h"
#include "recorder/sessions.h"
#include "recorder/standby.h"

VALUE rb_yield(VALUE value);

static VALUE check_layout(VALUE native, VALUE receiver, VALUE name)
{
  bool is_known = tm_vm_check_layout(receiver, tm_class_of(receiver), rb_sym2id(name));
  if (is_known)
    tm_lines_check_layout();
  return tm_boolean(is_known);
}

typedef struct {
  VALUE native, ruby_half, program, library_dirs;
} Preparation;

static bool is_prepared;

static VALUE prepare_once(VALUE data)
{
  const Preparation *preparation = (const Preparation *)data;
  tm_facts_gather(preparation->program, preparation->library_dirs);
  tm_sessions_prepare(preparation->ruby_half);
  tm_adoption_prepare();
  TM_TELL_SOURCES(prepare, preparation->native);
  if (tm_recorder_prepare()) {
    rb_yield(tm_vm.nil);
    is_prepared = true;
  }
  return tm_vm.nil;
}

static VALUE let_interrupts_in(VALUE mask)
{
  ((TmContext *)tm_vm_current_context())->masked_interrupts = (uint32_t)mask;
  return tm_vm.nil;
}

/* The block is the Ruby half's part. Other threads run only during the first three steps, which can
 * be done again if one of them forks, or kills this one. */
static VALUE prepare(VALUE native, VALUE ruby_half, VALUE program, VALUE library_dirs)
{
  static bool has_tried;
  if (has_tried)
    return tm_boolean(is_prepared);
  tm_gvl_hooks_prepare();
  tm_waking_prepare();
  TM_TELL_SOURCES(probe);
  has_tried = true;
  TmContext *context = (TmContext *)tm_vm_current_context();
  uint32_t mask = context->masked_interrupts;
  context->masked_interrupts |= TM_ALL_INTERRUPTS;
  Preparation preparation = {native, ruby_half, program, library_dirs};
  rb_ensure(prepare_once, (VALUE)&preparation, let_interrupts_in, mask);
  return tm_boolean(is_prepared);
}

static VALUE record(VALUE native, VALUE folder, VALUE pass, VALUE is_late)
{
  TmArrival arrival = tm_is_true(is_late) ? TM_ARRIVAL_LATE : TM_ARRIVAL_WITH_PROGRAM;
  tm_session_begin(tm_string_text(folder), tm_string_text(pass), arrival);
  return tm_vm.nil;
}

static VALUE stand_by(VALUE native, VALUE path, VALUE pass)
{
  tm_standby_start(tm_string_text(path), tm_string_text(pass));
  return tm_vm.nil;
}

__attribute__((visibility("default"))) void Init_tidemark_native(void);

void Init_tidemark_native(void)
{
  tm_vm_init();
  VALUE native = rb_define_module_under(rb_define_module("TidemarkRecorder"), "Native");
  rb_define_singleton_method(native, "check_layout", RUBY_METHOD(check_layout), 2);
  rb_define_singleton_method(native, "prepare", RUBY_METHOD(prepare), 3);
  rb_define_singleton_method(native, "record", RUBY_METHOD(record), 3);
  rb_define_singleton_method(native, "stand_by", RUBY_METHOD(stand_by), 2);
}
