#include "recorder/base/peak-rss.h"

#include "recorder/base/descriptors.h"
#include "recorder/base/recorder.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static uint64_t earlier_peak;
static _Atomic uint64_t highest_reading;

/* getrusage() would also count whatever ran in this process before an exec. */
static uint64_t read_peak_of_life(void)
{
  char text[4096];
  bool is_read = tm_read_small_file("/proc/self/status", text, sizeof text);
  const char *line = is_read ? strstr(text, "VmHWM:") : NULL;
  return line ? strtoull(line + strlen("VmHWM:"), NULL, 10) * 1024 : 0;
}

static uint64_t note_reading(uint64_t bytes)
{
  uint64_t highest = highest_reading;
  while (bytes > highest && !atomic_compare_exchange_weak(&highest_reading, &highest, bytes))
    continue;
  return bytes;
}

uint64_t tm_rss_read(void)
{
  char text[128];
  bool is_read = tm_read_small_file("/proc/self/statm", text, sizeof text);
  const char *resident = is_read ? strchr(text, ' ') : NULL;
  return note_reading(resident ? strtoull(resident, NULL, 10) * (uint64_t)getpagesize() : 0);
}

void tm_peak_rss_begin(void)
{
  earlier_peak = tm_recorder.is_late ? read_peak_of_life() : 0;
  highest_reading = 0;
}

uint64_t tm_peak_rss(void)
{
  uint64_t peak = read_peak_of_life();
  if (!tm_recorder.is_late)
    return peak;
  tm_rss_read();
  note_reading(peak > earlier_peak ? peak : 0);
  return highest_reading;
}
