#include "recorder/base/regions.h"

#include "recorder/base/allocated.h"
#include "recorder/base/open-requests.h"
#include "recorder/base/queries.h"
#include "recorder/base/recorder.h"
#include "recorder/base/source.h"
#include "recorder/base/spool-writer.h"

#include <stdlib.h>

/* A collector on a tiny, hot method would fill the disk. Past this many calls of a collector in
 * one process, the short ones are only counted. */
enum {
  MAX_STORED_CALLS = 2000000,
  SHORT_CALL_NS = 1000000,
};

typedef struct {
  bool matched, changed;
  uint64_t stored, dropped, first_drop;
  unsigned nearest; /* the least distance to a label so far; 0 for none */
} Tally;

static Tally *tallies;
static atomic_uint n_open_collects;

static uint32_t count_collectors(void)
{
  return tm_recorder.control->n_collectors + tm_recorder.control->n_label_collectors;
}

bool tm_regions_init(void)
{
  tallies = tm_grow(NULL, 0, (count_collectors() + 1) * sizeof *tallies);
  return tallies != NULL;
}

void tm_regions_stop(void)
{
  free(tallies);
  tallies = NULL;
  tm_open_requests_after_fork();
  tm_queries_stop();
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

void tm_regions_note_match_locked(uint32_t collector)
{
  if (tallies[collector].matched)
    return;
  tallies[collector].matched = true;
  write_tally(collector);
}

void tm_regions_note_match(uint32_t collector)
{
  if (tallies[collector].matched)
    return;
  tm_lock();
  tm_regions_note_match_locked(collector);
  tm_unlock();
}

void tm_regions_note_near_miss(uint32_t collector, const char *name, unsigned distance,
                               unsigned limit)
{
  Tally *tally = &tallies[collector];
  if (distance >= (tally->nearest ? tally->nearest : limit))
    return;
  tally->nearest = distance;
  tm_spool_write(TM_RECORD_NEAREST,
                 TM_NUMBERS(tm_recorder.control->collectors[collector].row, distance), name, NULL);
}

bool tm_regions_has_matched(uint32_t collector)
{
  return tallies[collector].matched;
}

static uint32_t row_of(const TmRegion *region)
{
  return tm_recorder.control->collectors[region->collector].row;
}

bool tm_regions_drop_calls_of(uint32_t row)
{
  for (uint32_t i = 0; i < tm_recorder.control->n_collectors; i++)
    if (tm_recorder.control->collectors[i].row == row)
      return tallies[i].dropped > 0;
  return false;
}

uint8_t tm_regions_entry_flags(const TmFiber *fiber, uint32_t collector)
{
  uint8_t flags = tm_paused() ? TM_CALL_FLAG_UNCOUNTED : 0;
  for (; fiber; fiber = fiber->owner)
    for (uint32_t i = fiber->n_regions; i-- > 0;)
      if (fiber->regions[i].collector == collector &&
          !(fiber->regions[i].flags & TM_CALL_FLAG_UNCOUNTED))
        return flags | TM_CALL_FLAG_NESTED;
  return flags;
}

static TmOpenRequest *request_of(const TmFiber *fiber, const TmRegion *region)
{
  for (uint32_t i = fiber->n_requests; region->is_request && i-- > 0;)
    if (fiber->requests[i].view.kind == TM_REQUEST_COLLECTOR &&
        fiber->requests[i].view.level == region->level)
      return &fiber->requests[i];
  return NULL;
}

/* Tallies a call that has ended, and returns whether to write it. */
static bool admit(const TmRegion *region, uint64_t duration)
{
  Tally *tally = &tallies[region->collector];
  bool is_short = duration < SHORT_CALL_NS && !(region->flags & TM_CALL_FLAG_OPENED);
  if (is_short && (region->flags & TM_CALL_FLAG_UNCOUNTED))
    return false;
  if (is_short && tally->stored >= MAX_STORED_CALLS && !tm_recorder.control->is_endless) {
    if (tally->dropped++ == 0)
      tally->first_drop = region->start;
    tally->changed = true;
    return false;
  }
  tally->stored++;
  return true;
}

/* A label's state holds in its whole request, but for the calls that were open when it was given.
 */
static void place_if_label(TmFiber *fiber, uint32_t index)
{
  TmRegion *region = &fiber->regions[index];
  if (!region->request_level)
    return;
  bool is_inside = index > 0 && region[-1].level <= region->request_level;
  region->level = is_inside ? region[-1].level - 2 : region->request_level;
}

static void remove_region(TmFiber *fiber, const TmRegion *region)
{
  if (region->collect)
    n_open_collects--;
  fiber->n_regions--;
  for (uint32_t i = (uint32_t)(region - fiber->regions); i < fiber->n_regions; i++) {
    fiber->regions[i] = fiber->regions[i + 1];
    place_if_label(fiber, i);
  }
}

void tm_region_close(TmRubyThread *thread, TmFiber *fiber, TmRegion *region, uint8_t flags)
{
  uint64_t now = tm_now();
  TmOpenRequest *request = request_of(fiber, region);
  bool counts_as_request = request && request->counts;
  region->flags |= flags | (request && request->number ? TM_CALL_FLAG_OPENED : 0);
  bool is_kept = admit(region, now - region->start);
  if (is_kept && counts_as_request)
    tm_open_request_write_end(thread, request, now);
  else if (is_kept)
    TM_WRITE(TM_RECORD_CALL, region->thread_number, row_of(region), region->start, region->flags,
             now - region->start);
  if (request)
    tm_open_request_remove(fiber, request);
  remove_region(fiber, region);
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
  thread->on = tm_regions_state(thread->fiber);
  if (thread->on)
    tm_open_requests_note_collection(thread);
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
  TmRegion *region = tm_region_innermost_call(thread->fiber);
  bool is_seen = !(flags & TM_CALL_FLAG_END_UNKNOWN);
  if (is_seen && region->is_request)
    tm_allocated_update(thread);
  tm_lock();
  tm_region_close(is_seen ? thread : NULL, thread->fiber, region, flags);
  tm_unlock();
}

bool tm_regions_close_stale(TmRubyThread *thread)
{
  bool found = false;
  for (const TmRegion *region;
       (region = tm_region_innermost_call(thread->fiber)) && !is_on_stack(region, thread->context);
       found = true)
    tm_regions_close_innermost(thread, TM_CALL_FLAG_END_UNKNOWN);
  return tm_requests_end_stale(thread) || found;
}

void tm_regions_settle(TmRubyThread *thread)
{
  tm_regions_close_stale(thread);
  tm_regions_update_state(thread);
}

TmRegion *tm_region_add(TmFiber *fiber, TmRegion region)
{
  if (fiber->n_regions == fiber->regions_capacity) {
    uint32_t capacity = fiber->regions_capacity ? fiber->regions_capacity * 2 : 4;
    TmRegion *regions =
        tm_grow(fiber->regions, fiber->n_regions * sizeof region, capacity * sizeof region);
    if (regions) {
      fiber->regions = regions;
      fiber->regions_capacity = capacity;
    }
  }
  if (fiber->n_regions == fiber->regions_capacity)
    return NULL;
  fiber->regions[fiber->n_regions] = region;
  place_if_label(fiber, fiber->n_regions++);
  if (region.collect)
    n_open_collects++;
  return tm_region_innermost(fiber);
}

void tm_region_open(TmRubyThread *thread, TmRegion region, TmText *label)
{
  bool is_request =
      region.collect && !(region.flags & (TM_CALL_FLAG_NESTED | TM_CALL_FLAG_UNCOUNTED));
  if (is_request)
    tm_allocated_update(thread);
  tm_lock();
  TmRegion *added = tm_region_add(thread->fiber, region);
  if (added && is_request)
    added->is_request =
        tm_open_request_add(thread, &(TmOpenRequest){
                                        .view = {TM_REQUEST_COLLECTOR, region.level},
                                        .label = label,
                                        .start = region.start,
                                        .thread_number = region.thread_number,
                                        .row = row_of(&region),
                                        .counts = true,
                                    });
  tm_unlock();
}

void tm_regions_restart_innermost(TmRubyThread *thread)
{
  tm_allocated_update(thread);
  tm_lock();
  uint64_t now = tm_now();
  TmRegion *region = tm_region_innermost_call(thread->fiber);
  TmOpenRequest *request = region ? request_of(thread->fiber, region) : NULL;
  if (region && !(region->flags & TM_CALL_FLAG_OPENED) &&
      (!request || tm_open_request_restart(thread, request, now)))
    region->start = now;
  tm_unlock();
}

/* Long calls are written ahead of their end, so that a live or killed run shows them. */
static void write_open_regions(TmFiber *fiber)
{
  for (uint32_t i = fiber->n_regions; i-- > 0;) {
    TmRegion *region = &fiber->regions[i];
    const TmOpenRequest *request = request_of(fiber, region);
    if ((region->flags & TM_CALL_FLAG_OPENED) || (request && request->counts))
      continue;
    TM_WRITE(TM_RECORD_CALL_OPEN, region->thread_number, row_of(region), region->start,
             region->flags);
    region->flags |= TM_CALL_FLAG_OPENED;
  }
}

void tm_regions_flush(void)
{
  tm_open_requests_flush();
  if (count_collectors() > 0)
    tm_threads_each_fiber(write_open_regions);
  for (uint32_t i = 0; i < count_collectors(); i++)
    if (tallies[i].changed)
      write_tally(i);
}

/* The parent counts these calls; the child only goes on in their state. */
static void adopt_regions(TmFiber *fiber)
{
  for (uint32_t i = 0; i < fiber->n_regions; i++) {
    fiber->regions[i].start = tm_now();
    fiber->regions[i].thread_number = 1;
    fiber->regions[i].flags =
        TM_CALL_FLAG_UNCOUNTED | (fiber->regions[i].flags & TM_CALL_FLAG_OF_LABEL);
  }
}

void tm_regions_after_fork(void)
{
  tm_threads_each_fiber(adopt_regions);
  tm_open_requests_after_fork();
  for (uint32_t i = 0; i < count_collectors(); i++)
    tallies[i] = (Tally){.matched = tallies[i].matched};
}
