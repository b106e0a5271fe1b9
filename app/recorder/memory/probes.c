/* Each probe follows a reading of resident memory, and bears its time. mallinfo2() walks every free
 * chunk with the arena locked, so a thread that needs that arena waits, and so does a fork. */
#include "recorder/memory/probes.h"

#include "format/heap-file.h"
#include "recorder/base/descriptors.h"
#include "recorder/base/recorder.h"
#include "recorder/base/source.h"
#include "recorder/base/spool-writer.h"
#include "recorder/memory/mappings.h"
#include "recorder/memory/pace.h"
#include "recorder/memory/resident.h"
#include "recorder/memory/slot-bytes.h"
#include "recorder/memory/slots.h"
#include "recorder/memory/untouched.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

enum {
  CHILD_EXIT_NS = 50000000,
  NOTABLE_COST_NS = 2000000,
  STEADY_SHARE = 50,     /* memory that moves by less than one part in this is steady */
  STEADY_PATIENCE = 5,   /* times as long between costly probes, then */
  LAST_PROBE_RATIO = 50, /* of a process's age to the cost that it may have at its end */
};

/* struct mallinfo2, which glibc has only from 2.33. */
typedef struct {
  size_t arenas, n_free, n_fast, n_mapped, mapped, unused, fast, used, free, top;
} MallocInfo;

typedef struct {
  TmMappings mappings;
  TmUntouched untouched;
} Pages;

static MallocInfo (*read_malloc_info)(void); /* NULL where it would not tell the truth */

/* The lock guards these. */
static struct Probes {
  TmProbePace pace;
  uint64_t began;
  TmResidentReading previous;
  uint64_t child;       /* the time of a heap snapshot whose child is at work; or 0 */
  uint64_t alone_since; /* when there was no longer such a child */
} probes;

static const void *library_of(const char *symbol)
{
  Dl_info info;
  const void *address = dlsym(RTLD_DEFAULT, symbol);
  return address && dladdr(address, &info) ? info.dli_fbase : NULL;
}

/* Under another malloc, glibc's figures are those of a heap that nobody uses. */
static void prepare(VALUE native)
{
  const void *glibc = library_of("gnu_get_libc_version");
  if (glibc && library_of("malloc") == glibc && library_of("mallinfo2") == glibc)
    *(void **)&read_malloc_info = dlsym(RTLD_DEFAULT, "mallinfo2");
  dlerror();
}

/* A child inherits the cost, and waits until it has lived long enough to bear it. */
static void begin(void)
{
  uint64_t cost = probes.pace.last_cost;
  probes = (struct Probes){.began = tm_now()};
  tm_pace_charge(&probes.pace, probes.began, cost);
}

void tm_probes_note_child(uint64_t time, bool is_last)
{
  probes.child = is_last ? 0 : time;
  probes.alone_since = UINT64_MAX;
}

static void watch_child(uint64_t now)
{
  uint64_t turn = tm_recorder.control->snapshot_turn;
  if (!probes.child || (turn == probes.child && !tm_heap_turn_is_free(turn, now)))
    return;
  probes.child = 0;
  probes.alone_since = now + CHILD_EXIT_NS;
}

static int read_pages(void *data)
{
  Pages *pages = data;
  int fd = open("/proc/self/smaps", O_RDONLY | O_CLOEXEC);
  if (fd < 0)
    return errno;
  *pages =
      (Pages){{.on_sparse = tm_untouched_search, .data = &pages->untouched}, tm_untouched_open()};
  bool is_read = tm_mappings_read(fd, &pages->mappings);
  tm_untouched_close(&pages->untouched);
  close(fd);
  return is_read ? 0 : EIO;
}

static uint64_t less(uint64_t figure, uint64_t part)
{
  return figure > part ? figure - part : 0;
}

static uint64_t at_most(uint64_t figure, uint64_t limit)
{
  return figure < limit ? figure : limit;
}

/* malloc also counts pages that were never touched, or that it has given back. In an arena those
 * are mostly free ones. `pages` may be NULL. */
static void write_malloc(uint64_t time, MallocInfo info, const Pages *pages)
{
  const TmMappings *mappings = pages ? &pages->mappings : NULL;
  uint64_t heap = tm_slots_heap_bytes();
  uint64_t heap_in_malloc = tm_slots_come_from_malloc() ? heap : 0;
  bool has_all_arenas = mappings && mappings->arena_size >= info.arenas - info.arenas / 16;
  if (has_all_arenas) {
    info.used = at_most(info.used, mappings->arena_resident);
    info.free = at_most(info.free, mappings->arena_resident - info.used);
    info.mapped = at_most(less(info.mapped, pages->untouched.bytes),
                          less(mappings->other_resident, heap - heap_in_malloc));
  }
  TM_WRITE(TM_RECORD_MALLOC, time, less(info.used + info.mapped, heap_in_malloc), info.free);
}

static void take_probes(TmResidentReading resident)
{
  uint64_t began = tm_clock_ns(CLOCK_THREAD_CPUTIME_ID);
  MallocInfo info = read_malloc_info ? read_malloc_info() : (MallocInfo){0};
  Pages pages;
  const TmMappings *mappings = &pages.mappings;
  bool has_pages = tm_with_descriptors(read_pages, &pages) == 0;
  uint64_t cost = tm_clock_ns(CLOCK_THREAD_CPUTIME_ID) - began;

  tm_lock();
  tm_pace_charge(&probes.pace, tm_now(), cost);
  probes.previous = resident;
  if (tm_recorder.phase == TM_PHASE_RECORDING) {
    if (info.arenas + info.mapped > 0)
      write_malloc(resident.time, info, has_pages ? &pages : NULL);
    if (has_pages && resident.time >= probes.alone_since)
      TM_WRITE(TM_RECORD_SHARING, resident.time, mappings->shared, mappings->unshared,
               mappings->proportional, mappings->swapped);
  }
  tm_unlock();
}

/* A stall that a request could notice is worth less where there is little new to see. */
static bool can_wait(TmResidentReading resident)
{
  uint64_t cost = probes.pace.last_cost, before = probes.previous.bytes;
  return cost > NOTABLE_COST_NS &&
         less(resident.bytes, before) + less(before, resident.bytes) < before / STEADY_SHARE &&
         resident.time < probes.previous.time + cost * TM_PACE_RATIO * STEADY_PATIENCE;
}

static void work_slowly(const TmWake *wake)
{
  tm_lock();
  watch_child(wake->now);
  TmResidentReading resident = tm_resident_latest();
  bool is_due = resident.time == wake->now && wake->now >= probes.alone_since &&
                resident.bytes > 0 && tm_pace_is_due(&probes.pace, wake->now) &&
                !can_wait(resident);
  tm_unlock();
  if (is_due)
    take_probes(resident);
}

/* At the end, the program itself waits. This can come many times, as when exec fails. */
static void take_reading(TmRubyThread *thread)
{
  tm_lock();
  TmResidentReading resident = tm_resident_latest();
  uint64_t age = less(resident.time, probes.began);
  uint64_t overdraft = age * (TM_PACE_RATIO / LAST_PROBE_RATIO);
  bool is_affordable = tm_pace_is_due(&probes.pace, resident.time + overdraft);
  tm_unlock();
  if (thread && resident.bytes > 0 && is_affordable)
    take_probes(resident);
}

const TmSource tm_probes_source = {
    .prepare = prepare,
    .start = begin,
    .fork = begin,
    .work_slowly = work_slowly,
    .take_reading = take_reading,
};
