/* Times every collection from Ruby's five GC events. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

void tm_gc_events_prepare(void);
void tm_gc_events_start(void);
void tm_gc_events_stop(void);
void tm_gc_events_after_fork(void);

/* For a stall whose end went unannounced. Its collection stays unfinished. */
void tm_gc_events_abandon_stall(void);

/* Objects since this process's recording began. */
uint64_t tm_gc_allocations(void);

/* In bytes. */
uint64_t tm_gc_page_size(void);

/* Whether Ruby is in a stall. It changes only under the lock. */
bool tm_gc_is_running(void);
