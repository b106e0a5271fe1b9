#include "recorder/base/regions.h"

#include "recorder/base/recorder.h"
#include "recorder/base/source.h"
#include "recorder/base/spool-writer.h"

/* A collector on a tiny, hot method would fill the disk. Past this many calls of a collector in
 * one process, the short ones are only counted. */
enum {
  MAX_STORED_CALLS = 2000000,
  SHORT_CALL_NS = 1000000,
};

typedef struct {
  bool matched, changed;
  uint64_t stored, dropped, first_drop;
} Tally;

static Tally *tallies;
static atomic_uint n_open_collects;

bool tm_regions_init(void)
{
  tallies = tm_grow(NULL, 0, (tm_recorder.control->n_collectors + 1) * sizeof *tallies);
  return tallies != NULL;
}

bool tm_regions_any_on(void)
{
  return tm_recorder.control->initially_on ||
         atomic_load_explicit(&n_open_collects, memory_order_relaxed) > 0;
}

static void write_tally(uint32_t collector)
{
  Tally *tally = &tallies[collector];
  TM_WRITE(TM_RECORD_COLLECTOR, tm_recorder.control->collectors[collector].row, tally->matched,
           tally->dropped, tally->first_drop);
  tally->changed = false;
}

void tm_regions_note_match(uint32_t collector)
{
  if (tallies[collector].matched)
    return;
  tm_lock();
  tallies[collector].matched = true;
  write_tally(collector);
  tm_unlock();
}

bool tm_regions_has_matched(uint32_t collector)
{
  return tallies[collector].matched;
}

static uint32_t row_of(const TmRegion *region)
{
  return tm_recorder.control->collectors[region->collector].row;
}

void tm_region_close(TmFiber *fiber, uint8_t flags)
{
  const TmRegion *region = &fiber->regions[--fiber->n_regions];
  if (region->collect)
    n_open_collects--;

  uint64_t duration = tm_now() - region->start;
  Tally *tally = &tallies[region->collector];
  bool is_short = duration < SHORT_CALL_NS && !(region->flags & TM_CALL_FLAG_OPENED);
  if (is_short && (region->flags & TM_CALL_FLAG_UNCOUNTED))
    return;
  if (is_short && tally->stored >= MAX_STORED_CALLS) {
    if (tally->dropped++ == 0)
      tally->first_drop = region->start;
    tally->changed = true;
    return;
  }
  tally->stored++;
  TM_WRITE(TM_RECORD_CALL, region->thread_number, row_of(region), region->start,
           region->flags | flags, duration);
}

bool tm_regions_inherited_state(const TmFiber *fiber)
{
  for (fiber = fiber->resumer; fiber; fiber = fiber->resumer)
    if (fiber->n_regions)
      return tm_region_innermost(fiber)->collect;
  return tm_recorder.control->initially_on;
}

void tm_regions_update_state(TmRubyThread *thread)
{
  const TmRegion *region = tm_region_innermost(thread->fiber);
  thread->on = region ? region->collect : tm_regions_inherited_state(thread->fiber);
  TM_TELL_SOURCES(follow, thread);
}

static bool is_on_stack(const TmRegion *region, const TmContext *context)
{
  TmLevel top = (TmLevel)context->frame;
  if (!context->stack || region->level + 1 < top || region->level >= tm_context_bottom(context))
    return false;
  /* A C call may have no frame yet, or none at all; its return is always announced. */
  if (tm_level_is_c_call(region->level))
    return true;
  const TmVmFrame *frame = (const TmVmFrame *)region->level;
  const TmMethodEntry *method =
      tm_frame_kind(frame) == TM_FRAME_KIND_METHOD ? tm_frame_method(frame) : NULL;
  return method && method->called_name == region->name;
}

void tm_regions_close_innermost(TmRubyThread *thread, uint8_t flags)
{
  tm_lock();
  tm_region_close(thread->fiber, flags);
  tm_unlock();
}

bool tm_regions_close_stale(TmRubyThread *thread)
{
  uint32_t before = thread->fiber->n_regions;
  while (thread->fiber->n_regions &&
         !is_on_stack(tm_region_innermost(thread->fiber), thread->context))
    tm_regions_close_innermost(thread, TM_CALL_FLAG_END_UNKNOWN);
  return thread->fiber->n_regions != before;
}

void tm_regions_settle(TmRubyThread *thread)
{
  tm_regions_close_stale(thread);
  tm_regions_update_state(thread);
}

void tm_region_open(TmFiber *fiber, TmRegion region)
{
  tm_lock();
  if (fiber->n_regions == fiber->regions_capacity) {
    uint32_t capacity = fiber->regions_capacity ? fiber->regions_capacity * 2 : 4;
    TmRegion *regions =
        tm_grow(fiber->regions, fiber->n_regions * sizeof region, capacity * sizeof region);
    if (regions) {
      fiber->regions = regions;
      fiber->regions_capacity = capacity;
    }
  }
  if (fiber->n_regions < fiber->regions_capacity) {
    fiber->regions[fiber->n_regions++] = region;
    if (region.collect)
      n_open_collects++;
  }
  tm_unlock();
}

void tm_regions_restart_innermost(TmRubyThread *thread)
{
  tm_lock();
  TmRegion *region = tm_region_innermost(thread->fiber);
  if (region && !(region->flags & TM_CALL_FLAG_OPENED))
    region->start = tm_now();
  tm_unlock();
}

/* Long calls are written ahead of their end, so that a live or killed run shows them. */
static void write_open_regions(TmFiber *fiber)
{
  for (uint32_t i = fiber->n_regions; i-- > 0;) {
    TmRegion *region = &fiber->regions[i];
    if (region->flags & TM_CALL_FLAG_OPENED)
      break;
    TM_WRITE(TM_RECORD_CALL_OPEN, region->thread_number, row_of(region), region->start,
             region->flags);
    region->flags |= TM_CALL_FLAG_OPENED;
  }
}

void tm_regions_flush(void)
{
  if (tm_recorder.control->n_collectors > 0)
    tm_threads_each_fiber(write_open_regions);
  for (uint32_t i = 0; i < tm_recorder.control->n_collectors; i++)
    if (tallies[i].changed)
      write_tally(i);
}

/* The parent counts these calls; the child only goes on in their state. */
static void adopt_regions(TmFiber *fiber)
{
  for (uint32_t i = 0; i < fiber->n_regions; i++) {
    fiber->regions[i].start = tm_now();
    fiber->regions[i].thread_number = 1;
    fiber->regions[i].flags = TM_CALL_FLAG_UNCOUNTED;
  }
}

void tm_regions_after_fork(void)
{
  tm_threads_each_fiber(adopt_regions);
  for (uint32_t i = 0; i < tm_recorder.control->n_collectors; i++)
    tallies[i] = (Tally){.matched = tallies[i].matched};
}
