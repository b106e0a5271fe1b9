#include "recorder/memory/resident.h"

#include "recorder/base/call-tree.h"
#include "recorder/base/descriptors.h"
#include "recorder/base/job-requests.h"
#include "recorder/base/peak-rss.h"
#include "recorder/base/recorder.h"
#include "recorder/base/source.h"
#include "recorder/base/spool-writer.h"
#include "recorder/objects/followed.h"

#include <stdlib.h>
#include <unistd.h>

enum {
  READINGS_PER_AGE = 24,
  MIN_PERIOD_NS = 10000000,
  MAX_PERIOD_NS = 400000000,
  PEAK_PERIOD_NS = 15000000,
  NOTABLE_RISE = 4 << 20,
};

static struct Resident {
  uint64_t began, due, peak_due;
  uint64_t ticker_cpu;
  size_t gc_count;
  unsigned n_flush_requests;
  uint64_t level; /* bytes, at the first reading after that GC or at the last look at the heap */
  TmResidentReading latest;
} resident;

static atomic_bool has_risen;

uint64_t tm_resident_next_reading(uint64_t now)
{
  uint64_t period = (now - resident.began) / READINGS_PER_AGE;
  period = period < MIN_PERIOD_NS ? MIN_PERIOD_NS : period;
  return now + (period > MAX_PERIOD_NS ? MAX_PERIOD_NS : period);
}

/* Files that are mapped, the spool among them, and the recorder's stacks are no leak of the
 * program's. 0 if unknown. */
static uint64_t read_own_bytes(void)
{
  char text[128] = {0};
  if (!tm_read_small_file("/proc/self/statm", text, sizeof text))
    return 0;
  uint64_t pages[3] = {0}; /* mapped, resident, and resident in files */
  char *at = text;
  for (int i = 0; i < 3; i++)
    pages[i] = strtoull(at, &at, 10);
  uint64_t all = pages[1] * (uint64_t)getpagesize();
  uint64_t others = pages[2] * (uint64_t)getpagesize() + tm_tree_bytes() + tm_followed_bytes();
  return all > others ? all - others : 0;
}

static uint64_t write_reading(uint64_t now)
{
  uint64_t bytes = tm_recorder.control->gc_data ? read_own_bytes() : 0;
  resident.latest = (TmResidentReading){now, bytes};
  if (bytes)
    TM_WRITE(TM_RECORD_RESIDENT, now, bytes, tm_process_cpu() - resident.ticker_cpu);
  return bytes;
}

TmResidentReading tm_resident_latest(void)
{
  return resident.latest;
}

static void begin(void)
{
  resident = (struct Resident){.began = tm_now(), .gc_count = SIZE_MAX};
}

/* Where old data is dropped, the launcher asks for a flush as each chunk begins. Allocations count
 * from the reading of the heap that follows, which an idle program takes as it wakes. */
static void answer_flush_request(const TmWake *wake)
{
  const TmControl *control = tm_recorder.control;
  unsigned n_requests = control->n_flush_requests;
  if (!control->is_endless || n_requests == resident.n_flush_requests || !wake->may_request)
    return;
  resident.n_flush_requests = n_requests;
  has_risen = true;
  tm_job_request();
}

static void tick(TmWake *wake)
{
  if (tm_recorder.is_late && wake->now >= resident.peak_due) {
    resident.peak_due = wake->now + PEAK_PERIOD_NS;
    tm_rss_read();
  }
  answer_flush_request(wake);
  if (wake->now < resident.due || tm_recorder.phase != TM_PHASE_RECORDING)
    return;
  resident.due = tm_resident_next_reading(wake->now);
  resident.ticker_cpu = tm_clock_ns(CLOCK_THREAD_CPUTIME_ID);
  uint64_t bytes = write_reading(wake->now);
  bool gc_ran = resident.gc_count != rb_gc_count();
  if (bytes == 0 || (!gc_ran && bytes < resident.level + NOTABLE_RISE))
    return;
  resident.gc_count = rb_gc_count();
  resident.level = bytes;
  if (gc_ran)
    return;
  has_risen = true;
  if (wake->may_request)
    tm_job_request();
}

bool tm_resident_take_rise(void)
{
  return has_risen && atomic_exchange(&has_risen, false);
}

static void take_reading(TmRubyThread *thread)
{
  tm_lock();
  write_reading(tm_now());
  tm_unlock();
}

const TmSource tm_resident_source = {
    .start = begin,
    .fork = begin,
    .tick = tick,
    .take_reading = take_reading,
};
