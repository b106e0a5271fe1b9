#include "recorder/base/cpu-meter.h"

#include "recorder/base/descriptors.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
  FRESH_NS = 50000,
  MIN_LOSS_NS = 1000000,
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

/* Without printf(), whose stack a hook may not have. */
static uint64_t read_queued(pid_t system_id)
{
  static const char folder[] = "/proc/self/task/";
  char buffer[] = "/proc/self/task/4294967295/schedstat";
  char *path = strrchr(buffer, '/');
  for (uint32_t rest = (uint32_t)system_id; rest > 0; rest /= 10)
    *--path = (char)('0' + rest % 10);
  path = memcpy(path - strlen(folder), folder, strlen(folder));

  int saved = errno;
  char text[64];
  const char *second = tm_read_small_file(path, text, sizeof text) ? strchr(text, ' ') : NULL;
  uint64_t queued = second ? strtoull(second, NULL, 10) : 0;
  errno = saved;
  return queued;
}

void tm_cpu_meter_start_queued(TmCpuMeter *meter, pid_t system_id)
{
  meter->queued = read_queued(system_id);
}

uint64_t tm_cpu_meter_take_queued(TmCpuMeter *meter, pid_t system_id, uint64_t lost,
                                  bool is_running)
{
  if (lost < MIN_LOSS_NS)
    return 0;
  uint64_t queued = read_queued(system_id);
  uint64_t taken = give(&meter->queued, queued, lost);
  /* Linux counts a wait once it is over, so the rest is of an earlier span. It is worth keeping
   * only while the present wait may be uncounted in its turn. */
  if (is_running && queued > meter->queued)
    meter->queued = queued;
  return taken;
}
