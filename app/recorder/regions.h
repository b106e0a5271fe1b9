/* The collection state: each fiber's open collector calls, innermost last. */
#pragma once

#include "recorder/threads.h"

bool tm_regions_init(void);

/* A method is being entered or left. Several hooks may report one event, so `source` says which
 * this is. */
void tm_regions_enter(TmRubyThread *thread, const TmEvent *event, const void *source);
void tm_regions_leave(TmRubyThread *thread, const TmEvent *event);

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
