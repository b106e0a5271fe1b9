#include "recorder/gc-events.h"

#include "recorder/allocation-path.h"
#include "recorder/descriptors.h"
#include "recorder/finalizers.h"
#include "recorder/heap-figures.h"
#include "recorder/recorder.h"
#include "recorder/regions.h"
#include "recorder/sampler.h"
#include "recorder/spare-stack.h"
#include "recorder/spool-writer.h"
#include "recorder/stack-walk.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef enum {
  STAT_ALLOCATED,
  STAT_MALLOC_INCREASE,
  STAT_MARKED_SLOTS,
  STAT_AVAILABLE_SLOTS,
  STAT_PAGES,
  STAT_OLD_OBJECTS,
  STAT_COMPACTIONS,
  N_STATS
} Stat;

static const char *const STAT_NAMES[N_STATS] = {
    "total_allocated_objects", "malloc_increase_bytes", "heap_marked_slots", "heap_available_slots",
    "heap_allocated_pages",    "old_objects",           "compact_count"};

typedef enum {
  PHASE_NONE, /* or in a collection that began before this process was recorded */
  PHASE_MARK,
  PHASE_SWEEP,
  PHASE_DONE, /* until its last stall ends */
  N_PHASES
} Phase;

static struct {
  VALUE stats[N_STATS];
  VALUE causes[TM_N_CAUSES];
  VALUE gc_by, major_by, immediate_sweep;
  uint64_t page_size;
  uint64_t slot_size; /* 0 where slots come in several sizes */
} ruby;

static struct {
  bool running;
  TmRubyThread *thread;
  uint64_t entered, start, cpu_start, last_event;
  uint64_t phase_time[N_PHASES];
  uint64_t malloc_increase;
} stall;

static struct {
  Phase phase;
  size_t number;
  uint64_t start;
  uint64_t compactions_before;
} collection;

static uint64_t allocated_at_start, allocated_at_last_gc;
static TmNodeId trigger_root;

static uint64_t stat(Stat which)
{
  return rb_gc_stat(ruby.stats[which]);
}

static uint64_t cause(VALUE key)
{
  VALUE symbol = rb_gc_latest_gc_info(key);
  for (uint64_t i = 0; i < TM_N_CAUSES; i++)
    if (ruby.causes[i] == symbol)
      return i;
  return TM_CAUSE_OTHER;
}

/* In bytes plus one; 0 if unknown. */
static uint64_t read_rss(void)
{
  char text[128];
  bool is_read = tm_read_small_file("/proc/self/statm", text, sizeof text);
  const char *resident = is_read ? strchr(text, ' ') : NULL;
  return resident ? strtoull(resident, NULL, 10) * (uint64_t)getpagesize() + 1 : 0;
}

static void end_phase(Phase next)
{
  uint64_t now = tm_now();
  stall.phase_time[collection.phase] += now - stall.last_event;
  stall.last_event = now;
  collection.phase = next;
}

/* Reading the CPU clock is where a busy system takes the processor away. That wait is no part of
 * the stall, so the reading comes before its start and after its end. */
static void start_clocks(void)
{
  memset(stall.phase_time, 0, sizeof stall.phase_time);
  stall.cpu_start = tm_clock_ns(CLOCK_PROCESS_CPUTIME_ID);
  stall.start = tm_now();
  stall.last_event = stall.start;
}

static void write_collection_end(uint64_t rss)
{
  uint64_t live = stat(STAT_MARKED_SLOTS);
  const uint64_t figures[] = {live,
                              stat(STAT_AVAILABLE_SLOTS),
                              ruby.slot_size ? live * ruby.slot_size + 1 : 0,
                              stat(STAT_PAGES) * ruby.page_size,
                              stat(STAT_OLD_OBJECTS),
                              rss,
                              stat(STAT_COMPACTIONS) != collection.compactions_before};
  tm_lock();
  tm_spool_write(TM_RECORD_GC_END, figures, sizeof figures / sizeof *figures, NULL, NULL);
  tm_unlock();
}

static void write_stall(void)
{
  end_phase(collection.phase);
  uint64_t rss = collection.phase == PHASE_DONE ? read_rss() : 0;
  uint64_t end = stall.last_event = tm_now();
  uint64_t cpu = tm_clock_ns(CLOCK_PROCESS_CPUTIME_ID) - stall.cpu_start;
  if (collection.phase != PHASE_NONE && tm_recorder.control->gc_data) {
    tm_lock();
    TM_WRITE(TM_RECORD_GC_STALL, stall.start - collection.start, end - stall.start,
             stall.phase_time[PHASE_MARK], stall.phase_time[PHASE_SWEEP], cpu);
    tm_unlock();
    if (collection.phase == PHASE_DONE)
      write_collection_end(rss);
  }
  if (collection.phase == PHASE_DONE)
    collection.phase = PHASE_NONE;
}

static void write_collection_start(void)
{
  TmRubyThread *thread = stall.thread;
  bool on = tm_recorder.control->initially_on;
  TmNodeId trigger = 0;
  if (thread) {
    tm_regions_settle(thread);
    on = thread->on;
    trigger_root = trigger_root ? trigger_root : tm_tree_add_root(0);
    trigger = tm_walk_whole_stack(thread, trigger_root);
  }
  uint64_t allocated = stat(STAT_ALLOCATED);
  bool immediate = tm_is_true(rb_gc_latest_gc_info(ruby.immediate_sweep));
  const uint64_t figures[] = {collection.number,
                              collection.start,
                              stall.cpu_start,
                              thread ? thread->number : 0,
                              trigger,
                              (on && !tm_paused() ? TM_GC_FLAG_COLLECTED : 0) |
                                  (immediate ? TM_GC_FLAG_IMMEDIATE_SWEEP : 0),
                              cause(ruby.gc_by),
                              cause(ruby.major_by),
                              allocated - allocated_at_last_gc,
                              stall.malloc_increase};
  allocated_at_last_gc = allocated;
  tm_lock();
  tm_tree_flush_nodes();
  tm_spool_write(TM_RECORD_GC_BEGIN, figures, sizeof figures / sizeof *figures, NULL, NULL);
  tm_unlock();
}

static void begin_collection(void)
{
  /* One stall can finish a collection and start the next. */
  if (collection.phase != PHASE_NONE) {
    write_stall();
    start_clocks();
  }
  collection.number = rb_gc_count();
  collection.start = stall.start;
  collection.compactions_before = stat(STAT_COMPACTIONS);
  /* Reading the stack is the recorder's work: it is part of the stall, but of no phase. */
  if (tm_recorder.control->gc_data)
    write_collection_start();
  tm_heap_figures_begin_gc();
  collection.phase = PHASE_NONE;
  end_phase(PHASE_MARK);
}

static void set_running(bool running)
{
  tm_lock();
  stall.running = running;
  tm_unlock();
}

static void begin_stall(const TmEvent *event)
{
  /* Another Ractor may have ended that collection and begun the next. */
  if (collection.number != rb_gc_count())
    collection.phase = PHASE_NONE;
  set_running(true);
  stall.thread = tm_thread_of(event);
  /* While the code that ticks saw is still alive. */
  if (stall.thread)
    tm_sampler_catch_up(0);
  start_clocks();
  stall.entered = stall.start;
  if (stall.thread && tm_recorder.control->sample)
    tm_sampler_begin_stall(stall.thread, stall.entered);
  /* Ruby resets this before it announces a collection's start. */
  stall.malloc_increase = stat(STAT_MALLOC_INCREASE);
  tm_heap_figures_begin_stall(stall.malloc_increase);
  if (stall.thread)
    tm_finalizers_begin_stall();
  stall.last_event = tm_now();
}

static void end_stall(void)
{
  tm_heap_figures_end_stall();
  if (stall.thread)
    tm_finalizers_end_stall();
  write_stall();
  if (stall.thread && tm_recorder.control->sample)
    tm_sampler_end_stall(stall.thread, stall.entered, stall.last_event);
  set_running(false);
}

static void handle(const TmEvent *event)
{
  if (event->kind == RUBY_EVENT_GC_ENTER)
    begin_stall(event);
  else if (!stall.running)
    return;

  switch (event->kind) {
  case RUBY_EVENT_GC_START:
    begin_collection();
    break;
  case RUBY_EVENT_GC_END_MARK:
    /* From here objects are freed, and compaction moves them before this stall ends. */
    tm_vm.epoch++;
    tm_allocation_path_keep_fast();
    if (collection.phase == PHASE_MARK)
      end_phase(PHASE_SWEEP);
    break;
  case RUBY_EVENT_GC_END_SWEEP:
    if (collection.phase == PHASE_SWEEP)
      end_phase(PHASE_DONE);
    break;
  case RUBY_EVENT_GC_EXIT:
    end_stall();
    break;
  default:
    break;
  }
}

static void handle_if_recording(void *event)
{
  if (tm_recording())
    handle(event);
}

static void on_gc_event(VALUE data, const TmEvent *event)
{
  int saved = errno;
  tm_on_spare_stack(handle_if_recording, (void *)event);
  errno = saved;
}

static uint64_t internal_constant(const char *name)
{
  VALUE value =
      rb_hash_aref(rb_const_get(rb_mGC, rb_intern("INTERNAL_CONSTANTS")), tm_symbol(name));
  return tm_is_true(value) ? (uint64_t)rb_num2long(value) : 0;
}

/* Ruby allocates on the first use of each query, and that would abort it inside a hook. */
void tm_gc_events_prepare(void)
{
  for (int i = 0; i < N_STATS; i++) {
    ruby.stats[i] = tm_symbol(STAT_NAMES[i]);
    stat((Stat)i);
  }
  ruby.causes[0] = tm_vm.nil;
  for (int i = 1; i < TM_N_CAUSES; i++)
    ruby.causes[i] = tm_symbol(TM_CAUSES[i]);
  ruby.gc_by = tm_symbol("gc_by");
  ruby.major_by = tm_symbol("major_by");
  ruby.immediate_sweep = tm_symbol("immediate_sweep");
  cause(ruby.gc_by);
  tm_heap_figures_prepare();
  tm_finalizers_prepare();
  ruby.page_size = internal_constant("HEAP_PAGE_SIZE");
  ruby.slot_size = internal_constant("SIZE_POOL_COUNT") == 1 ? internal_constant("RVALUE_SIZE") : 0;
}

void tm_gc_events_start(void)
{
  const uint32_t events = RUBY_EVENT_GC_ENTER | RUBY_EVENT_GC_START | RUBY_EVENT_GC_END_MARK |
                          RUBY_EVENT_GC_END_SWEEP | RUBY_EVENT_GC_EXIT;
  tm_gc_events_after_fork();
  tm_allocation_path_find();
  tm_vm_add_hook(on_gc_event, events);
  tm_allocation_path_confirm(events);
}

void tm_gc_events_stop(void)
{
  tm_vm_remove_hook(on_gc_event);
}

void tm_gc_events_abandon_stall(void)
{
  collection.phase = PHASE_NONE;
  set_running(false);
}

/* A collection that the parent began is the parent's, even if the child finishes its sweep. */
void tm_gc_events_after_fork(void)
{
  collection.phase = PHASE_NONE;
  trigger_root = 0;
  allocated_at_start = allocated_at_last_gc = stat(STAT_ALLOCATED);
  tm_heap_figures_begin();
  tm_finalizers_after_fork();
}

uint64_t tm_gc_allocations(void)
{
  return stat(STAT_ALLOCATED) - allocated_at_start;
}

uint64_t tm_gc_page_size(void)
{
  return ruby.page_size;
}

bool tm_gc_is_running(void)
{
  return stall.running;
}
