#include "recorder/memory/slots.h"

#include "recorder/base/job-requests.h"
#include "recorder/base/recorder.h"
#include "recorder/base/source.h"
#include "recorder/base/spool-writer.h"
#include "recorder/memory/resident.h"
#include "recorder/memory/slot-bytes.h"

enum {
  MIN_GAP_NS = 4000000, /* the sampler runs the job far more often than this needs */
  CHECK_PERIOD_NS = 15000000,
  IDLE_CPU_NS = 200000, /* a program that has used less has hardly changed its heap */
};

/* The lock guards these. Only Ruby threads change `read_at`. */
static struct Slots {
  TmSlotBytes latest;
  bool is_unwritten;
  uint64_t read_at, written_at, checked_at;
  uint64_t busy_at, busy_cpu; /* when the program was last seen to have run, and its CPU time */
  bool is_idle;               /* since then */
} slots;

uint64_t tm_slots_heap_bytes(void)
{
  return slots.latest.heap;
}

static void write_latest(uint64_t time)
{
  slots.written_at = time > slots.written_at ? time : slots.written_at;
  slots.is_unwritten = false;
  TM_WRITE(TM_RECORD_SLOTS, slots.written_at, slots.latest.used,
           slots.latest.heap - slots.latest.used);
}

static void read_slots(void)
{
  TmSlotBytes bytes;
  if (!tm_recorder.control->gc_data || !tm_slot_bytes_read(&bytes))
    return;
  tm_lock();
  slots.latest = bytes;
  slots.is_unwritten = true;
  /* An idle program runs the job as it wakes, and so tells how its heap was all that time. */
  if (slots.is_idle && slots.read_at < slots.busy_at)
    write_latest(slots.busy_at);
  slots.read_at = tm_now();
  tm_unlock();
}

static void job(void)
{
  if (tm_now() >= slots.read_at + MIN_GAP_NS)
    read_slots();
}

static void keep_fresh(const TmWake *wake)
{
  slots.checked_at = wake->now;
  if (wake->now < slots.read_at + CHECK_PERIOD_NS)
    return;
  uint64_t cpu = tm_clock_ns(CLOCK_PROCESS_CPUTIME_ID) - tm_clock_ns(CLOCK_THREAD_CPUTIME_ID);
  slots.is_idle = cpu < slots.busy_cpu + IDLE_CPU_NS;
  if (slots.is_idle || !wake->may_request)
    return;
  slots.busy_at = wake->now;
  slots.busy_cpu = cpu;
  tm_job_request();
}

static void tick(TmWake *wake)
{
  if (tm_recorder.phase != TM_PHASE_RECORDING || !tm_recorder.control->gc_data)
    return;
  if (slots.is_unwritten && tm_resident_latest().time == wake->now)
    write_latest(wake->now);
  if (wake->now >= slots.checked_at + CHECK_PERIOD_NS)
    keep_fresh(wake);
}

static void take_reading(TmRubyThread *thread)
{
  if (thread)
    read_slots();
  tm_lock();
  if (slots.is_unwritten)
    write_latest(tm_resident_latest().time);
  tm_unlock();
}

static void prepare(VALUE native)
{
  tm_slot_bytes_prepare();
}

static void start(void)
{
  slots = (struct Slots){0};
  tm_slot_bytes_start();
  read_slots();
}

/* This can be inside a GC, so the parent's figure serves for now. */
static void after_fork(void)
{
  slots = (struct Slots){slots.latest, .is_unwritten = slots.latest.heap > 0};
}

const TmSource tm_slots_source = {
    .prepare = prepare,
    .start = start,
    .fork = after_fork,
    .tick = tick,
    .job = job,
    .take_reading = take_reading,
};
