#include "recorder/base/ticker-scheduling.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
  SHORTEST_SLICE_NS = 100000
};

/* struct sched_attr, which glibc declares only from 2.41. */
typedef struct {
  uint32_t size, policy;
  uint64_t flags;
  int32_t nice;
  uint32_t priority;
  uint64_t runtime, deadline, period;
} Attributes;

static bool must_keep_apart;
static atomic_int program_processor = -1;

static bool read_attributes(Attributes *attributes)
{
  return syscall(SYS_sched_getattr, 0, attributes, sizeof *attributes, 0) == 0;
}

/* From Linux 6.12, a waking thread with the shorter time slice runs at once. */
static bool shorten_slice(void)
{
  Attributes attributes = {0};
  if (!read_attributes(&attributes) || attributes.policy != SCHED_OTHER)
    return false;
  attributes.runtime = SHORTEST_SLICE_NS;
  return syscall(SYS_sched_setattr, 0, &attributes, 0) == 0 && read_attributes(&attributes) &&
         attributes.runtime == SHORTEST_SLICE_NS;
}

void tm_scheduling_start(void)
{
  /* A timer with slack fires along with the program's own, just as its wait ends. */
  prctl(PR_SET_TIMERSLACK, 1UL);
  must_keep_apart = !shorten_slice();
}

void tm_scheduling_note_program(void)
{
  atomic_store_explicit(&program_processor, sched_getcpu(), memory_order_relaxed);
}

/* On another processor the ticker can still be late, but not because of what the program does. */
void tm_scheduling_keep_apart(void)
{
  int processor = atomic_load_explicit(&program_processor, memory_order_relaxed);
  cpu_set_t allowed;
  if (!must_keep_apart || processor < 0 || processor != sched_getcpu() ||
      sched_getaffinity(getpid(), sizeof allowed, &allowed) != 0)
    return;
  CPU_CLR((size_t)processor, &allowed);
  if (CPU_COUNT(&allowed) > 0)
    sched_setaffinity(0, sizeof allowed, &allowed);
}
