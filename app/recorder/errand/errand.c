/* A library of its own, which `attach` has Ruby load in a postponed job. It starts a thread that
 * runs the code in the mailbox. The job cannot do that itself: Ruby allows no `require` there, and
 * from 3.2 an `eval` crashes if the job has interrupted one. */
#include "format/mailbox.h"
#include "recorder/base/ruby-api.h"

VALUE rb_thread_create(VALUE (*body)(void *), void *argument);
VALUE rb_thread_local_aset(VALUE thread, ID name, VALUE value);
VALUE rb_path2class(const char *path);
VALUE rb_str_new_cstr(const char *text);

static VALUE evaluate(VALUE unused)
{
  VALUE code = rb_str_new_cstr(((const TmMailbox *)TM_MAILBOX_ADDRESS)->code);
  VALUE compiler = rb_path2class("RubyVM::InstructionSequence");
  return rb_funcallv(rb_funcallv(compiler, rb_intern("compile"), 1, &code), rb_intern("eval"), 0,
                     NULL);
}

static VALUE run(void *unused)
{
  int failed;
  rb_protect(evaluate, 0, &failed);
  return 0;
}

/* A thread that starts after the main one has ended would outlive the VM. */
static VALUE is_main_alive(VALUE unused)
{
  return rb_funcallv(rb_thread_main(), rb_intern("alive?"), 0, NULL);
}

__attribute__((visibility("default"))) void Init_tidemark_errand(void);

/* Ruby discards a job's exception. One that another thread sends just now, as Timeout does, is left
 * for the new thread to send again. */
void Init_tidemark_errand(void)
{
  int failed;
  VALUE is_alive = rb_protect(is_main_alive, 0, &failed);
  if (!failed && !is_alive)
    return;
  VALUE error = rb_errinfo();
  VALUE thread = rb_thread_create(run, NULL);
  if (failed) {
    rb_thread_local_aset(thread, rb_intern("interrupted"), rb_thread_current());
    rb_thread_local_aset(thread, rb_intern("error"), error);
  }
}
