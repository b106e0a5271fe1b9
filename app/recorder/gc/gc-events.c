#include "recorder/gc/gc-events.h"

#include "recorder/base/gc-state.h"
#include "recorder/base/peak-rss.h"
#include "recorder/base/recorder.h"
#include "recorder/base/regions.h"
#include "recorder/base/source.h"
#include "recorder/base/spare-stack.h"
#include "recorder/base/spool-writer.h"
#include "recorder/base/stack-walk.h"
#include "recorder/base/states.h"
#include "recorder/gc/allocation-path.h"

#include <errno.h>
#include <string.h>

typedef enum {
  STAT_MALLOC_INCREASE,
  STAT_MARKED_SLOTS,
  STAT_AVAILABLE_SLOTS,
  STAT_PAGES,
  STAT_OLD_OBJECTS,
  STAT_COMPACTIONS,
  N_STATS
} Stat;

static const char *const STAT_NAMES[N_STATS] = {"malloc_increase_bytes", "heap_marked_slots",
                                                "heap_available_slots",  "heap_allocated_pages",
                                                "old_objects",           "compact_count"};

typedef enum {
  PHASE_NONE, /* or in a GC that began before this process was recorded */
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
  TmLiveStall whole; /* the rest starts again with each GC in it */
  uint64_t start, cpu_start, last_event;
  uint64_t phase_time[N_PHASES];
} stall;

static struct {
  Phase phase;
  size_t number;
  uint64_t start;
  uint64_t compactions_before;
} current_gc;

static uint64_t allocated_at_last_gc;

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
  uint64_t bytes = tm_rss_read();
  return bytes ? bytes + 1 : 0;
}

static void end_phase(Phase next)
{
  uint64_t now = tm_now();
  stall.phase_time[current_gc.phase] += now - stall.last_event;
  stall.last_event = now;
  current_gc.phase = next;
}

/* Reading the CPU clock is where a busy system takes the processor away. That wait is no part of
 * the stall, so the reading comes before its start and after its end. */
static void start_clocks(void)
{
  memset(stall.phase_time, 0, sizeof stall.phase_time);
  stall.cpu_start = tm_process_cpu();
  stall.start = tm_now();
  stall.last_event = stall.start;
}

static void write_gc_end(uint64_t rss)
{
  uint64_t live = stat(STAT_MARKED_SLOTS);
  const uint64_t figures[] = {live,
                              stat(STAT_AVAILABLE_SLOTS),
                              ruby.slot_size ? live * ruby.slot_size + 1 : 0,
                              stat(STAT_PAGES) * ruby.page_size,
                              stat(STAT_OLD_OBJECTS),
                              rss,
                              stat(STAT_COMPACTIONS) != current_gc.compactions_before};
  tm_lock();
  tm_spool_write(TM_RECORD_GC_END, figures, sizeof figures / sizeof *figures, NULL, NULL);
  tm_unlock();
}

static void write_stall(void)
{
  end_phase(current_gc.phase);
  uint64_t rss = current_gc.phase == PHASE_DONE ? read_rss() : 0;
  uint64_t end = stall.last_event = tm_now();
  uint64_t cpu = tm_process_cpu() - stall.cpu_start;
  if (current_gc.phase != PHASE_NONE && tm_recorder.control->gc_data) {
    tm_lock();
    TM_WRITE(TM_RECORD_GC_STALL, stall.start - current_gc.start, end - stall.start,
             stall.phase_time[PHASE_MARK], stall.phase_time[PHASE_SWEEP], cpu);
    tm_unlock();
    if (current_gc.phase == PHASE_DONE)
      write_gc_end(rss);
  }
  if (current_gc.phase == PHASE_DONE)
    current_gc.phase = PHASE_NONE;
}

static void write_gc_start(void)
{
  TmRubyThread *thread = stall.whole.thread;
  bool on = tm_recorder.control->initially_on;
  TmNodeId trigger = 0;
  if (thread) {
    tm_regions_settle(thread);
    on = thread->on;
    trigger = tm_walk_whole_stack(thread, tm_tree_trigger_root());
  }
  uint64_t allocated = tm_gc_allocations();
  bool immediate = tm_is_true(rb_gc_latest_gc_info(ruby.immediate_sweep));
  const uint64_t figures[] = {current_gc.number,
                              current_gc.start,
                              stall.cpu_start,
                              thread ? thread->number : 0,
                              trigger,
                              (on && !tm_paused() ? TM_GC_FLAG_COLLECTED : 0) |
                                  (immediate ? TM_GC_FLAG_IMMEDIATE_SWEEP : 0),
                              cause(ruby.gc_by),
                              cause(ruby.major_by),
                              allocated - allocated_at_last_gc,
                              stall.whole.malloc_increase};
  allocated_at_last_gc = allocated;
  tm_lock();
  tm_tree_flush_nodes();
  tm_spool_write(TM_RECORD_GC_BEGIN, figures, sizeof figures / sizeof *figures, NULL, NULL);
  tm_unlock();
}

static void begin_gc(void)
{
  /* One stall can finish a GC and start the next. */
  if (current_gc.phase != PHASE_NONE) {
    write_stall();
    start_clocks();
  }
  current_gc.number = rb_gc_count();
  current_gc.start = stall.start;
  current_gc.compactions_before = stat(STAT_COMPACTIONS);
  /* Reading the stack is the recorder's work: it is part of the stall, but of no phase. */
  if (tm_recorder.control->gc_data)
    write_gc_start();
  TM_TELL_SOURCES(begin_gc);
  current_gc.phase = PHASE_NONE;
  end_phase(PHASE_MARK);
}

static void end_marking(void)
{
  Phase next = current_gc.phase == PHASE_MARK ? PHASE_SWEEP : current_gc.phase;
  end_phase(PHASE_NONE);
  TM_TELL_SOURCES(end_marking);
  /* From here objects are freed, and compaction moves them before this stall ends. */
  tm_vm.epoch++;
  tm_allocation_path_keep_fast();
  end_phase(next);
}

static void begin_stall(const TmEvent *event)
{
  /* Another Ractor may have ended that GC and begun the next. */
  if (current_gc.number != rb_gc_count())
    current_gc.phase = PHASE_NONE;
  tm_gc_set_running(true);
  TmRubyThread *thread = tm_thread_of(event);
  /* While the code that ticks saw is still alive. */
  if (thread) {
    TM_TELL_SOURCES(catch_up, thread, 0);
    tm_states_expect_stall(thread);
  }
  start_clocks();
  /* Ruby resets this counter before it announces a GC's start. */
  stall.whole = (TmLiveStall){thread, stall.start, .malloc_increase = stat(STAT_MALLOC_INCREASE)};
  TM_TELL_SOURCES(begin_stall, &stall.whole);
  stall.last_event = tm_now();
}

static void end_stall(void)
{
  write_stall();
  stall.whole.end = stall.last_event;
  TM_TELL_SOURCES(end_stall, &stall.whole);
  tm_gc_set_running(false);
}

static void handle(const TmEvent *event)
{
  if (event->kind == RUBY_EVENT_GC_ENTER)
    begin_stall(event);
  else if (!tm_gc_is_running())
    return;

  switch (event->kind) {
  case RUBY_EVENT_GC_START:
    begin_gc();
    break;
  case RUBY_EVENT_GC_END_MARK:
    end_marking();
    break;
  case RUBY_EVENT_GC_END_SWEEP:
    if (current_gc.phase == PHASE_SWEEP)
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

/* Ruby allocates on the first use of each query, and that would abort it inside a hook. */
static void prepare(VALUE native)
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
  ruby.page_size = tm_gc_constant("HEAP_PAGE_SIZE");
  ruby.slot_size = tm_gc_constant("SIZE_POOL_COUNT") == 1 ? tm_gc_constant("RVALUE_SIZE") : 0;
}

/* A GC that is under way belongs to the parent, or to the time before the session. */
static void begin_afresh(void)
{
  current_gc.phase = PHASE_NONE;
  allocated_at_last_gc = 0;
}

/* A new Ractor allocates before it has a stack frame. If that starts a GC, these Rubies
 * read the missing frame to announce it (Ruby bug 18464). */
static bool decline_for_ractors(void)
{
  if (!tm_vm.has_ractors ||
      strverscmp(ruby_version, ruby_api_version[1] == 1 ? "3.1.4" : "3.2.3") >= 0)
    return false;
  if (tm_recorder.control->gc_data)
    tm_spool_notice(TM_NOTICE_GC_HOOKS_OFF, 0, ruby_version);
  return true;
}

static void start(void)
{
  const uint32_t events = RUBY_EVENT_GC_ENTER | RUBY_EVENT_GC_START | RUBY_EVENT_GC_END_MARK |
                          RUBY_EVENT_GC_END_SWEEP | RUBY_EVENT_GC_EXIT;
  begin_afresh();
  if (decline_for_ractors())
    return;
  tm_allocation_path_find();
  tm_vm_add_hook(on_gc_event, events);
  tm_allocation_path_confirm(events);
}

void tm_gc_events_abandon_stall(void)
{
  current_gc.phase = PHASE_NONE;
  tm_gc_set_running(false);
}

static void stop(void)
{
  tm_vm_remove_hook(on_gc_event);
  tm_gc_events_abandon_stall();
}

static void meet_ractor(void)
{
  if (!tm_recording() || decline_for_ractors())
    tm_vm_remove_hook(on_gc_event);
}

const TmSource tm_gc_source = {
    .prepare = prepare,
    .start = start,
    .fork = begin_afresh,
    .stop = stop,
    .meet_ractor = meet_ractor,
};
