#include "recorder/base/thread-names.h"

#include "recorder/base/names.h"
#include "recorder/base/recorder.h"
#include "recorder/base/spool-writer.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
  MAX_SYSTEM_NAMES = 64, /* read per flush */
};

static VALUE name_reader; /* Thread#name, whatever subclasses make of it */

void tm_thread_names_prepare(void)
{
  VALUE name = tm_symbol("name");
  VALUE unbound = rb_funcallv(rb_cThread, rb_intern("instance_method"), 1, &name);
  name_reader = rb_obj_method(unbound, tm_symbol("bind_call"));
  rb_gc_register_mark_object(name_reader);
}

void tm_thread_write_name(const TmRubyThread *thread, const char *name)
{
  tm_spool_write(TM_RECORD_THREAD, TM_NUMBERS(thread->number), name, NULL);
}

/* Other threads may run meanwhile, so it is given no pointer into the list. */
void tm_thread_take_name(VALUE object, uint32_t number)
{
  const char *name = tm_name_of_string(tm_call(name_reader, 1, &object, false));
  tm_lock();
  if (name)
    tm_spool_write(TM_RECORD_THREAD, TM_NUMBERS(number), name, NULL);
  tm_unlock();
}

void tm_thread_take_system_name(TmRubyThread *thread)
{
  char path[64];
  char name[sizeof thread->system_name + 1] = {0};
  snprintf(path, sizeof path, "/proc/self/task/%d/comm", thread->system_id);
  int fd = open(path, O_RDONLY | O_CLOEXEC);
  if (fd < 0)
    return;
  ssize_t length = read(fd, name, sizeof name - 1);
  close(fd);
  if (length <= 1)
    return;
  name[length - 1] = '\0';
  if (strcmp(name, thread->system_name) != 0)
    tm_thread_write_name(thread, memcpy(thread->system_name, name, (size_t)length));
}

void tm_thread_names_flush(void)
{
  int budget = MAX_SYSTEM_NAMES;
  for (TmRubyThread *thread = tm_threads; thread && budget-- > 0; thread = thread->next)
    if (thread->number != 1)
      tm_thread_take_system_name(thread);
}
