/* The collection state: each fiber's regions, in the order in which they were opened. */
#pragma once

#include "recorder/base/threads.h"

bool tm_regions_init(void);
void tm_regions_stop(void); /* once the threads have gone */

/* NULL if there is none. */
static inline TmRegion *tm_region_innermost(const TmFiber *fiber)
{
  return fiber->n_regions ? &fiber->regions[fiber->n_regions - 1] : NULL;
}

/* The innermost that is a method's call. A label's may lie inside it, and outlast it. */
static inline TmRegion *tm_region_innermost_call(const TmFiber *fiber)
{
  for (uint32_t i = fiber->n_regions; i-- > 0;)
    if (!fiber->regions[i].request_level)
      return &fiber->regions[i];
  return NULL;
}

/* For a region that opens now. */
uint8_t tm_regions_entry_flags(const TmFiber *fiber, uint32_t collector);

/* These change the running fiber's calls, and the last must follow. A call that counts as a request
 * gets `label`. The third closes the calls and requests whose frames are gone, and returns whether
 * there were any. */
void tm_region_open(TmRubyThread *thread, TmRegion region, struct TmText *label);
void tm_regions_close_innermost(TmRubyThread *thread, uint8_t flags);
bool tm_regions_close_stale(TmRubyThread *thread);
void tm_regions_update_state(TmRubyThread *thread);

/* Closes the regions whose frames are gone, and works out thread->on. A stack overflow unwinds
 * without return events, so this comes before every use of the state. Not while Ruby is sweeping
 * or compacting. */
void tm_regions_settle(TmRubyThread *thread);

/* Makes the innermost call begin now. */
void tm_regions_restart_innermost(TmRubyThread *thread);

/* The state of `fiber` outside its own regions. */
bool tm_regions_inherited_state(const TmFiber *fiber);

static inline bool tm_regions_state(const TmFiber *fiber)
{
  return fiber->n_regions ? tm_region_innermost(fiber)->collect : tm_regions_inherited_state(fiber);
}

/* Whether any thread can be ON. Safe from the ticker. */
bool tm_regions_any_on(void);

void tm_regions_note_match(uint32_t collector);
bool tm_regions_has_matched(uint32_t collector);

/* These need the lock. */
void tm_regions_note_match_locked(uint32_t collector);

/* Offers `name` as the nearest to a collector that has not matched, if it is under `limit`. */
void tm_regions_note_near_miss(uint32_t collector, const char *name, unsigned distance,
                               unsigned limit);

/* Whether the collector in that row of the settings has had too many calls to keep. */
bool tm_regions_drop_calls_of(uint32_t row);

/* NULL if out of memory. */
TmRegion *tm_region_add(TmFiber *fiber, TmRegion region);

/* `thread` is the current one, which has seen a call end; otherwise NULL. */
void tm_region_close(TmRubyThread *thread, TmFiber *fiber, TmRegion *region, uint8_t flags);
void tm_regions_flush(void);
void tm_regions_after_fork(void);
