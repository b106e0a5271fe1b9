/* The bytes of Ruby's heap, and of its used slots. Reading them allocates no object and calls no
 * method, so no TracePoint hears of it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
  uint64_t heap, used;
} TmSlotBytes;

void tm_slot_bytes_prepare(void);
void tm_slot_bytes_start(void);

/* On a Ruby thread, outside any GC. False where Ruby does not tell. */
bool tm_slot_bytes_read(TmSlotBytes *bytes);

/* Ruby maps its pages itself, unless the system's are larger. */
bool tm_slots_come_from_malloc(void);
