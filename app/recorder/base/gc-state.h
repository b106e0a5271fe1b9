/* What any part may ask about Ruby's garbage collector. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Objects since this process's recording began. Only a Ruby thread can ask. */
uint64_t tm_gc_allocations(void);
void tm_gc_count_allocations_from_now(void);

/* Whether Ruby is in a stall. It changes only under the lock, which the second takes. */
bool tm_gc_is_running(void);
void tm_gc_set_running(bool running);

/* An entry of GC::INTERNAL_CONSTANTS, or 0. At load time. */
uint64_t tm_gc_constant(const char *name);
