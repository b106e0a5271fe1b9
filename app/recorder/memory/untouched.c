#include "recorder/memory/untouched.h"

#include <fcntl.h>
#include <stdbool.h>
#include <unistd.h>

enum {
  BATCH = 1024,    /* pages */
  LEAST_RUN = 3,   /* absent pages that are worth a search */
  REACH = 1 << 20, /* bytes before those in which to look for a header */
  /* A longer gap than a thread's stack has is a reservation, which is slow to go through. Blocks
   * that came later lie below it. */
  RESERVATION = 9 << 20,
  MAX_READS = 4096,
  IS_MAPPED = 2, /* among the flags in a block's size */
  PRESENT_BIT = 63,
};

TmUntouched tm_untouched_open(void)
{
  return (TmUntouched){open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC),
                       open("/proc/self/mem", O_RDONLY | O_CLOEXEC)};
}

void tm_untouched_close(const TmUntouched *untouched)
{
  if (untouched->pagemap >= 0)
    close(untouched->pagemap);
  if (untouched->memory >= 0)
    close(untouched->memory);
}

/* The end of the block that begins among the pages from `first` to `gap` and goes on into that; or
 * 0. */
static uint64_t find_block(TmUntouched *untouched, uint64_t first, uint64_t gap, uint64_t limit)
{
  uint64_t page = (uint64_t)getpagesize();
  for (uint64_t at = gap; at > first && gap - at < REACH && untouched->n_reads++ < MAX_READS;) {
    at -= page;
    uint64_t header[2]; /* an offset, and the size */
    if (pread(untouched->memory, header, sizeof header, (off_t)at) != sizeof header)
      return 0;
    if (header[0] != 0 || header[1] % page != IS_MAPPED)
      continue;
    uint64_t size = header[1] - IS_MAPPED;
    if (size > 0 && size <= limit - at)
      return at + size > gap ? at + size : 0;
  }
  return 0;
}

void tm_untouched_search(uint64_t start, uint64_t end, void *data)
{
  TmUntouched *untouched = data;
  uint64_t page = (uint64_t)getpagesize(), entries[BATCH];
  uint64_t present = start, gap = start, block_end = 0; /* where the latest of each run began */
  for (uint64_t at = start, i = 0; at < end; at += page, i = (i + 1) % BATCH) {
    if (i == 0 && pread(untouched->pagemap, entries, sizeof entries,
                        (off_t)(at / page * sizeof *entries)) != sizeof entries)
      return;
    if (entries[i] >> PRESENT_BIT) {
      present = gap < at ? at : present;
      gap = at + page;
    } else if (at < block_end) {
      untouched->bytes += page;
    } else if (at - gap > RESERVATION && at - block_end > RESERVATION) {
      return;
    } else if (at == gap + LEAST_RUN * page && gap >= block_end) {
      block_end = find_block(untouched, present, gap, end);
      if (block_end)
        untouched->bytes += (block_end < at + page ? block_end : at + page) - gap;
    }
  }
}
