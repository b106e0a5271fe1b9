/* Follows the process's resident memory from the ticker, whether or not any GC runs. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* When the reading after one at `now` is due: soon in a young process, and later ever more rarely.
 */
uint64_t tm_resident_next_reading(uint64_t now);

/* Before the ticker starts, in each process. Takes the lock. */
void tm_resident_begin(void);

/* Call on the ticker thread, with the lock. Returns whether memory has risen so far without a GC
 * that a Ruby thread should look at the heap, in tm_heap_figures_job(). */
bool tm_resident_tick(uint64_t now);

/* Needs the lock. */
void tm_resident_sign_off(void);
