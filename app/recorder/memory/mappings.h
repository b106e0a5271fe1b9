/* Adds up /proc/self/smaps. That takes about 12 ms for each resident gigabyte. It uses libc alone,
 * and never malloc. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* In bytes, of memory that no file backs. */
typedef struct {
  uint64_t shared, unshared, proportional, swapped;
  uint64_t arena_size, arena_resident; /* of the mappings that glibc's malloc carves up */
  uint64_t other_resident;             /* of the others that may be malloc's or Ruby's heap */

  /* The caller sets these. It hears of each of those others that has much which is not resident. */
  void (*on_sparse)(uint64_t start, uint64_t end, void *data);
  void *data;
} TmMappings;

/* `sums` must start at zero. */
bool tm_mappings_read(int fd, TmMappings *sums);
