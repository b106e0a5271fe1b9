/* The slow readings: how malloc's memory is used, and which pages are shared. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The child of the heap snapshot at `time` shares every page, so sharing is not recorded until it
 * has gone. It needs the lock. */
void tm_probes_note_child(uint64_t time, bool is_last);
