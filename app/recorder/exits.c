/* Has the last figures written before exit! and exec, which pass Ruby's clean-up by. */
#include "recorder/base/recorder.h"
#include "recorder/base/source.h"
#include "recorder/code/method-tables.h"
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

static const struct {
  const char *name;
  TmFunction *function;
} EXITS[] = {{"exit!", RUBY_METHOD(exit_at_once)}, {"exec", RUBY_METHOD(exec_program)}};

enum {
  N_EXITS = sizeof EXITS / sizeof *EXITS,
  N_HOLDERS = 3,
};

static TmFunction *originals[N_HOLDERS][N_EXITS];

static VALUE holder_at(size_t index)
{
  return index == 0 ? rb_mKernel : tm_class_of(index == 1 ? rb_mKernel : rb_mProcess);
}

/* Returns false if Ruby's tables cannot be read. */
static VALUE replace_exits(VALUE native)
{
  if (!tm_method_tables_check_layout())
    return tm_boolean(false);
  for (size_t holder = 0; holder < N_HOLDERS; holder++)
    for (size_t i = 0; i < N_EXITS; i++)
      originals[holder][i] =
          tm_replace_function(holder_at(holder), rb_intern(EXITS[i].name), -1, EXITS[i].function);
  return tm_boolean(true);
}

/* The way that is left then. It lasts beyond the session. */
static VALUE define_exit(VALUE native, VALUE holder, VALUE symbol)
{
  size_t i = symbol == tm_symbol(EXITS[1].name);
  VALUE module;
  rb_ext_ractor_safe(true);
  if (tm_singleton_object(holder, &module))
    rb_define_singleton_method(module, EXITS[i].name, EXITS[i].function, -1);
  else
    rb_define_private_method(holder, EXITS[i].name, EXITS[i].function, -1);
  rb_ext_ractor_safe(false);
  return tm_vm.nil;
}

static void prepare(VALUE native)
{
  rb_define_singleton_method(native, "replace_exits", RUBY_METHOD(replace_exits), 0);
  rb_define_singleton_method(native, "define_exit", RUBY_METHOD(define_exit), 2);
}

static void stop(void)
{
  for (size_t holder = 0; holder < N_HOLDERS; holder++)
    for (size_t i = 0; i < N_EXITS; i++)
      tm_restore_function(holder_at(holder), EXITS[i].function, originals[holder][i]);
}

const TmSource tm_exits_source = {.prepare = prepare, .stop = stop};
