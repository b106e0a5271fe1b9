/* The collection state: each fiber's open collector calls, innermost last. */
#pragma once

#include "recorder/base/threads.h"

bool tm_regions_init(void);

/* NULL if there is none. */
static inline TmRegion *tm_region_innermost(const TmFiber *fiber)
{
  return fiber->n_regions ? &fiber->regions[fiber->n_regions - 1] : NULL;
}

/* These change the running fiber's regions, and the last must follow. The third closes those whose
 * frames are gone, and returns whether there were any. */
void tm_region_open(TmFiber *fiber, TmRegion region);
void tm_regions_close_innermost(TmRubyThread *thread, uint8_t flags);
bool tm_regions_close_stale(TmRubyThread *thread);
void tm_regions_update_state(TmRubyThread *thread);

/* Closes the regions whose frames are gone, and works out thread->on. A stack overflow unwinds
 * without return events, so this comes before every use of the state. Not while Ruby is sweeping
 * or compacting. */
void tm_regions_settle(TmRubyThread *thread);

/* Makes the innermost region begin now. */
void tm_regions_restart_innermost(TmRubyThread *thread);

/* The state of `fiber` outside its own regions. */
bool tm_regions_inherited_state(const TmFiber *fiber);

/* Whether any thread can be ON. Safe from the ticker. */
bool tm_regions_any_on(void);

void tm_regions_note_match(uint32_t collector);
bool tm_regions_has_matched(uint32_t collector);

/* These need the lock. */
void tm_region_close(TmFiber *fiber, uint8_t flags);
void tm_regions_flush(void);
void tm_regions_after_fork(void);
