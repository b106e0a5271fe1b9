#include "recorder/base/cpu-meter.h"

#include "recorder/base/descriptors.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

enum {
  FRESH_NS = 50000,
  MIN_LOOK_NS = 100000,  /* of lost time, to read another thread's status */
  MIN_LOSS_NS = 1000000, /* to read its time in the run queue */
};

/* Fails once the native thread has ended. */
static bool read_clock(TmCpuMeter *meter, uint64_t now, uint64_t *cpu)
{
  int saved = errno;
  struct timespec time;
  bool is_read = clock_gettime(meter->clock, &time) == 0;
  errno = saved;
  meter->read_at = now;
  if (is_read)
    *cpu = (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
  return is_read;
}

void tm_cpu_meter_start(TmCpuMeter *meter, uint64_t now)
{
  if (!pthread_equal(meter->native, pthread_self())) {
    meter->native = pthread_self();
    pthread_getcpuclockid(meter->native, &meter->clock);
  } else if (now < meter->read_at + FRESH_NS) {
    return;
  }
  read_clock(meter, now, &meter->cpu);
}

/* Linux numbers a thread's CPU clock so. */
static clockid_t clock_of(pid_t system_id)
{
  return (clockid_t)(~(unsigned)system_id << 3 | 6);
}

uint64_t tm_thread_cpu_time(pid_t system_id)
{
  uint64_t cpu = 0;
  if (system_id > 0)
    read_clock(&(TmCpuMeter){.clock = clock_of(system_id)}, 0, &cpu);
  return cpu;
}

/* Gives out what `total` has gained on `*given`, up to `limit`. */
static uint64_t give(uint64_t *given, uint64_t total, uint64_t limit)
{
  uint64_t gain = total > *given ? total - *given : 0;
  gain = gain < limit ? gain : limit;
  *given += gain;
  return gain;
}

uint64_t tm_cpu_meter_take(TmCpuMeter *meter, uint64_t span, uint64_t now, bool is_running)
{
  uint64_t cpu = is_running ? UINT64_MAX : 0;
  if (!is_running || now >= meter->read_at + FRESH_NS)
    read_clock(meter, now, &cpu);
  return give(&meter->cpu, cpu, span);
}

/* Without printf(), whose stack a hook may not have. The text is empty on failure, and good until
 * the next call. */
static const char *read_task_file(pid_t system_id, const char *name)
{
  static const char folder[] = "/proc/self/task/";
  static char text[4096];
  char buffer[] = "/proc/self/task/4294967295/schedstat";
  char *path = strrchr(buffer, '/');
  strcpy(path + 1, name);
  for (uint32_t rest = (uint32_t)system_id; rest > 0; rest /= 10)
    *--path = (char)('0' + rest % 10);
  path = memcpy(path - strlen(folder), folder, strlen(folder));

  int saved = errno;
  bool is_read = tm_read_small_file(path, text, sizeof text);
  errno = saved;
  return is_read ? text : "";
}

static uint64_t read_queued(pid_t system_id)
{
  const char *second = strchr(read_task_file(system_id, "schedstat"), ' ');
  return second ? strtoull(second, NULL, 10) : 0;
}

/* For TmCpuMeter.awake_since. */
static uint64_t read_awake_since(pid_t system_id, bool is_running)
{
  static const char key[] = "\nvoluntary_ctxt_switches:";
  struct rusage usage;
  if (is_running)
    return getrusage(RUSAGE_THREAD, &usage) == 0 ? (uint64_t)usage.ru_nvcsw + 1 : 0;
  const char *status = read_task_file(system_id, "status");
  const char *count = strstr(status, "\nState:\tR") ? strstr(status, key) : NULL;
  return count ? strtoull(count + strlen(key), NULL, 10) + 1 : 0;
}

/* Whether it has not slept since the last look. */
static bool stayed_awake(TmCpuMeter *meter, pid_t system_id, bool is_running)
{
  uint64_t before = meter->awake_since;
  meter->awake_since = read_awake_since(system_id, is_running);
  return before > 0 && before == meter->awake_since;
}

void tm_cpu_meter_aim(TmCpuMeter *meter, pid_t system_id, uint64_t now)
{
  /* Thread 0 would be whichever reads the clock; no thread has the highest number. */
  *meter = (TmCpuMeter){.clock = clock_of(system_id ? system_id : INT32_MAX >> 3),
                        .queued = read_queued(system_id)};
  read_clock(meter, now, &meter->cpu);
}

void tm_cpu_meter_start_queued(TmCpuMeter *meter, pid_t system_id)
{
  meter->queued = read_queued(system_id);
  meter->awake_since = read_awake_since(system_id, true);
}

/* Linux counts a wait in the run queue only once it is over, and time that a hypervisor took not at
 * all. So its count is used only for a span in which the thread may also have slept. */
uint64_t tm_cpu_meter_take_queued(TmCpuMeter *meter, pid_t system_id, uint64_t ran, uint64_t lost,
                                  bool is_running)
{
  bool is_worth_a_look =
      is_running ? lost > 0 : lost >= MIN_LOOK_NS && (meter->awake_since || ran >= MIN_LOSS_NS);
  bool is_awake = is_worth_a_look && stayed_awake(meter, system_id, is_running);
  if (is_awake && (!is_running || lost < MIN_LOSS_NS)) {
    meter->queued += lost;
    return lost;
  }
  if (lost < MIN_LOSS_NS || ran == 0)
    return 0;
  uint64_t queued = read_queued(system_id);
  uint64_t taken = give(&meter->queued, queued, lost);
  /* The rest is of an earlier span. It is worth keeping only while the present wait may be
   * uncounted in its turn. What was given ahead of the count, and is still not in it, never will
   * be. */
  if (is_running || queued < meter->queued)
    meter->queued = queued;
  return is_awake ? lost : taken;
}
