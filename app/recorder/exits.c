#include "recorder/exits.h"

#include "recorder/base/recorder.h"
#include "recorder/base/source.h"
#include "recorder/lifecycle.h"

#include <stdlib.h>
#include <unistd.h>

typedef struct {
  int argc;
  const VALUE *argv;
} Arguments;

static VALUE exit_at_once(int argc, const VALUE *argv, VALUE self)
{
  if (argc > 1)
    rb_error_arity(argc, 0, 1);
  int status = EXIT_FAILURE;
  if (argc == 1 && argv[0] != tm_boolean(false))
    status = argv[0] == tm_boolean(true) ? EXIT_SUCCESS : (int)rb_num2int(argv[0]);
  if (tm_recording())
    TM_TELL_SOURCES(last_look);
  tm_recorder_sign_off();
  _exit(status);
}

static VALUE try_exec(VALUE data)
{
  const Arguments *arguments = (const Arguments *)data;
  tm_recorder_sign_off();
  return rb_f_exec(arguments->argc, arguments->argv);
}

static VALUE after_failed_exec(VALUE unused)
{
  tm_recorder_carry_on();
  return tm_vm.nil;
}

static VALUE exec_program(int argc, const VALUE *argv, VALUE self)
{
  Arguments arguments = {argc, argv};
  return rb_ensure(try_exec, (VALUE)&arguments, after_failed_exec, tm_vm.nil);
}

static VALUE wrap_exit(VALUE native, VALUE holder, VALUE symbol)
{
  bool is_exec = symbol == tm_symbol("exec");
  const char *name = is_exec ? "exec" : "exit!";
  void (*function)(void) = is_exec ? RUBY_METHOD(exec_program) : RUBY_METHOD(exit_at_once);
  VALUE module;
  rb_ext_ractor_safe(true);
  if (tm_singleton_object(holder, &module))
    rb_define_singleton_method(module, name, function, -1);
  else
    rb_define_private_method(holder, name, function, -1);
  rb_ext_ractor_safe(false);
  return tm_vm.nil;
}

void tm_exits_define(VALUE native)
{
  rb_define_singleton_method(native, "wrap_exit", RUBY_METHOD(wrap_exit), 2);
}
