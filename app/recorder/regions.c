#include "recorder/regions.h"

#include "recorder/matcher.h"
#include "recorder/recorder.h"
#include "recorder/sampler.h"
#include "recorder/spool-writer.h"
#include "recorder/tracer.h"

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

static TmRegion *innermost(const TmFiber *fiber)
{
  return fiber->n_regions ? &fiber->regions[fiber->n_regions - 1] : NULL;
}

bool tm_regions_inherited_state(const TmFiber *fiber)
{
  for (fiber = fiber->resumer; fiber; fiber = fiber->resumer)
    if (fiber->n_regions)
      return innermost(fiber)->collect;
  return tm_recorder.control->initially_on;
}

static void update_state(TmRubyThread *thread)
{
  const TmRegion *region = innermost(thread->fiber);
  thread->on = region ? region->collect : tm_regions_inherited_state(thread->fiber);
  tm_tracer_follow_state(thread);
}

static bool is_on_stack(const TmRegion *region, const TmContext *context)
{
  TmLevel top = (TmLevel)context->frame;
  if (!context->stack || region->level + 1 < top || region->level >= tm_context_bottom(context))
    return false;
  /* A C call may have no frame yet, or none at all; its return is always announced. */
  if (tm_level_is_c_call(region->level))
    return true;
  const TmFrame *frame = (const TmFrame *)region->level;
  const TmMethodEntry *method =
      tm_frame_kind(frame) == TM_FRAME_KIND_METHOD ? tm_frame_method(frame) : NULL;
  return method && method->called_name == region->name;
}

static void close_innermost(TmRubyThread *thread, uint8_t flags)
{
  tm_lock();
  tm_region_close(thread->fiber, flags);
  tm_unlock();
}

static bool close_stale(TmRubyThread *thread)
{
  uint32_t before = thread->fiber->n_regions;
  while (thread->fiber->n_regions && !is_on_stack(innermost(thread->fiber), thread->context))
    close_innermost(thread, TM_CALL_FLAG_END_UNKNOWN);
  return thread->fiber->n_regions != before;
}

void tm_regions_settle(TmRubyThread *thread)
{
  close_stale(thread);
  update_state(thread);
}

static void push(TmFiber *fiber, TmRegion region)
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
  TmRegion *region = innermost(thread->fiber);
  if (region && !(region->flags & TM_CALL_FLAG_OPENED))
    region->start = tm_now();
  tm_unlock();
}

static uint8_t entry_flags(const TmFiber *fiber, uint32_t collector)
{
  uint8_t flags = tm_paused() ? TM_CALL_FLAG_UNCOUNTED : 0;
  for (; fiber; fiber = fiber->resumer)
    for (uint32_t i = fiber->n_regions; i-- > 0;)
      if (fiber->regions[i].collector == collector &&
          !(fiber->regions[i].flags & TM_CALL_FLAG_UNCOUNTED))
        return flags | TM_CALL_FLAG_NESTED;
  return flags;
}

/* Whether `call` is the innermost region's method going on through super. */
static bool continues_region(const TmFiber *fiber, const TmEvent *event, const TmCallee *call)
{
  const TmRegion *region = innermost(fiber);
  if (!region || region->name != call->name || tm_level_is_c_call(region->level))
    return false;
  const TmFrame *frame = (const TmFrame *)region->level;
  return frame->self == event->self &&
         tm_matcher_is_further_up(call->receiver_class, call->owner, tm_frame_method(frame)->owner);
}

static bool read_callee(const TmEvent *event, TmCallee *call)
{
  *call = (TmCallee){tm_class_of(event->self), event->owner, event->called_name};
  if (event->kind == RUBY_EVENT_C_CALL)
    return true;
  const TmMethodEntry *method = tm_frame_method(event->frame);
  if (method)
    *call = (TmCallee){call->receiver_class, method->owner, method->called_name};
  return method != NULL;
}

void tm_regions_enter(TmRubyThread *thread, const TmEvent *event, const void *source)
{
  TmFiber *fiber = thread->fiber;
  TmLevel level = tm_event_level(event);
  TmCallee call;
  if (thread->own_code || !read_callee(event, &call))
    return;
  tm_sampler_catch_up(level);
  fiber->leaving_level = 0;

  bool changed = close_stale(thread);
  const TmRegion *outer = innermost(fiber);
  if (outer && outer->level == level) {
    if (outer->source != source && outer->name == call.name)
      return;
    close_innermost(thread, TM_CALL_FLAG_END_UNKNOWN);
    changed = true;
  }
  if (changed)
    update_state(thread);

  call.through_super = continues_region(fiber, event, &call);
  TmMatch match = tm_matcher_find(&call);
  outer = innermost(fiber);
  if (!match.found ||
      (call.through_super && outer->inherited && outer->collector == match.collector))
    return;

  push(fiber, (TmRegion){
                  .level = level,
                  .name = call.name,
                  .source = source,
                  .start = tm_now(),
                  .collector = match.collector,
                  .thread_number = thread->number,
                  .c_method = tm_level_is_c_call(level) ? tm_method_of_c_call(event)->method : 0,
                  .flags = entry_flags(fiber, match.collector),
                  .collect = tm_recorder.control->collectors[match.collector].collect,
                  .inherited = match.inherited,
              });
  update_state(thread);
}

/* When an exception leaves a C method, the return is announced from the method's own frame. */
static bool ends(const TmRegion *region, const TmEvent *event)
{
  if (region->level == tm_event_level(event))
    return true;
  return event->kind == RUBY_EVENT_C_RETURN && tm_level_is_c_call(region->level) &&
         tm_level_frame(region->level) == (TmLevel)event->frame &&
         region->name == event->called_name;
}

void tm_regions_leave(TmRubyThread *thread, const TmEvent *event)
{
  TmFiber *fiber = thread->fiber;
  if (fiber->n_regions == 0 || thread->own_code)
    return;
  if (close_stale(thread))
    update_state(thread);
  if (fiber->n_regions == 0 || !ends(innermost(fiber), event))
    return;

  tm_sampler_catch_up(0);
  const TmRegion *region = innermost(fiber);
  if (!region)
    return;
  fiber->leaving_level = region->collect ? 0 : region->level;
  fiber->leaving_name = region->name;
  close_innermost(thread, 0);
  update_state(thread);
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

static void each_fiber(void (*visit)(TmFiber *fiber))
{
  for (TmRubyThread *thread = tm_threads; thread; thread = thread->next)
    for (TmFiber *fiber = thread->fiber; fiber; fiber = fiber->resumer)
      visit(fiber);
  tm_fibers_each_suspended(visit);
}

void tm_regions_flush(void)
{
  if (tm_recorder.control->n_collectors > 0)
    each_fiber(write_open_regions);
  for (uint32_t i = 0; i < tm_recorder.control->n_collectors; i++)
    if (tallies[i].changed)
      write_tally(i);
}

/* The parent counts these calls; the child only goes on in their state. */
static void adopt_regions(TmFiber *fiber)
{
  fiber->base = 0;
  for (uint32_t i = 0; i < fiber->n_regions; i++) {
    fiber->regions[i].start = tm_now();
    fiber->regions[i].thread_number = 1;
    fiber->regions[i].flags = TM_CALL_FLAG_UNCOUNTED;
  }
}

void tm_regions_after_fork(void)
{
  each_fiber(adopt_regions);
  for (uint32_t i = 0; i < tm_recorder.control->n_collectors; i++)
    tallies[i] = (Tally){.matched = tallies[i].matched};
}
