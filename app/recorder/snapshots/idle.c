#include "recorder/snapshots/idle.h"

#include "format/linux.h"
#include "recorder/base/cpu-meter.h"
#include "recorder/base/descriptors.h"
#include "recorder/base/recorder.h"
#include "recorder/base/threads.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
  RED_ZONE = 256, /* a function may use some stack beneath its pointer */

  /* The fields of a thread's `syscall` file. */
  FIRST_ARGUMENT = 1,
  STACK_POINTER = 7,
  N_FIELDS,
};

static pid_t main_id;
static void *main_locals;
static uint64_t earlier_cpu;

void tm_idle_note_main_thread(void)
{
  if (tm_recorder.is_late && rb_thread_current() != rb_thread_main())
    return;
  main_id = tm_gettid();
  main_locals = __builtin_thread_pointer();
}

bool tm_idle_has_been_still(void)
{
  uint64_t cpu = 0;
  for (const TmRubyThread *thread = tm_threads; thread; thread = thread->next)
    cpu += tm_thread_is_alive(thread) ? tm_thread_cpu_time(thread->system_id) : 0;
  bool is_same = cpu == earlier_cpu;
  earlier_cpu = cpu;
  return is_same;
}

/* 0 for a thread that wants a processor, waits for a page, or waits for the lock in a hook. */
static uintptr_t stack_of_blocked(pid_t id)
{
  char path[64], text[256];
  snprintf(path, sizeof path, "/proc/self/task/%d/syscall", id);
  if (!tm_read_small_file(path, text, sizeof text))
    return 0;
  uint64_t fields[N_FIELDS];
  char *at = text;
  for (int i = 0; i < N_FIELDS; i++)
    fields[i] = strtoull(at, &at, 0);
  return fields[FIRST_ARGUMENT] == (uintptr_t)&tm_recorder.lock ? 0 : fields[STACK_POINTER];
}

bool tm_idle_find_stand_in(TmStandIn *stand_in)
{
  if (!main_id)
    return false;
  for (const TmRubyThread *thread = tm_threads; thread; thread = thread->next)
    if (tm_thread_is_alive(thread) && tm_thread_cpu_time(thread->system_id) &&
        !stack_of_blocked(thread->system_id))
      return false;
  uintptr_t stack = stack_of_blocked(main_id);
  *stand_in = (TmStandIn){main_locals, stack - RED_ZONE};
  return stack != 0;
}
