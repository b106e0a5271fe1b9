/* Follows Ruby's used and free slots. Only a Ruby thread may read them, so the job keeps a recent
 * figure at hand, which is written with each reading of resident memory. */
#pragma once

#include <stdint.h>

/* The latest size of Ruby's heap; 0 if unknown. It needs the lock. */
uint64_t tm_slots_heap_bytes(void);
