/* malloc gives a large block a mapping of its own, and counts all of it, touched or not. Linux
 * joins that mapping to its neighbours, so only the block's header tells whose the untouched pages
 * are. */
#pragma once

#include <stdint.h>

/* Memory is read through /proc, since the program may unmap it at any moment. */
typedef struct {
  int pagemap, memory; /* descriptors */
  unsigned n_reads;
  uint64_t bytes; /* found so far */
} TmUntouched;

TmUntouched tm_untouched_open(void);
void tm_untouched_close(const TmUntouched *untouched);

/* Adds one mapping's. It misses a block whose first megabyte is all touched. `untouched` is a
 * TmUntouched. */
void tm_untouched_search(uint64_t start, uint64_t end, void *untouched);
