#include "recorder/base/fibers.h"

#include "recorder/base/recorder.h"
#include "recorder/base/regions.h"
#include "recorder/base/requests.h"
#include "recorder/base/spool-writer.h"

#include <stdlib.h>

enum {
  MAX_SUSPENDED = 1 << 16,
  INDEX_SIZE = 1 << 14,
};

static TmFiber *index_by_context[INDEX_SIZE];
static TmFiber *oldest, *newest;
static uint32_t n_suspended;
static uint64_t forgotten, forgotten_written;

static TmFiber **find(const TmContext *context)
{
  TmFiber **link = &index_by_context[tm_hash_words((uintptr_t)context, 0) % INDEX_SIZE];
  while (*link && (*link)->context != context)
    link = &(*link)->same_hash;
  return link;
}

TmFiber *tm_fiber_take(const TmContext *context)
{
  TmFiber **link = find(context);
  TmFiber *fiber = *link;
  if (!fiber) {
    fiber = tm_grow(NULL, 0, sizeof *fiber);
    if (fiber)
      fiber->context = context;
    return fiber;
  }
  *link = fiber->same_hash;
  *(fiber->older ? &fiber->older->newer : &oldest) = fiber->newer;
  *(fiber->newer ? &fiber->newer->older : &newest) = fiber->older;
  n_suspended--;
  return fiber;
}

void tm_fiber_discard(TmFiber *fiber)
{
  tm_requests_abandon(fiber);
  while (fiber->n_regions > 0)
    tm_region_close(NULL, fiber, tm_region_innermost(fiber), TM_CALL_FLAG_END_UNKNOWN);
  free(fiber->requests);
  free(fiber->regions);
  free(fiber->calls);
  free(fiber);
}

void tm_fiber_suspend(TmFiber *fiber)
{
  if (fiber->n_regions == 0 && fiber->n_calls == 0 && fiber->n_requests == 0 &&
      !fiber->query.text) {
    tm_fiber_discard(fiber);
    return;
  }
  if (n_suspended == MAX_SUSPENDED) {
    tm_fiber_discard(tm_fiber_take(oldest->context));
    forgotten++;
  }
  fiber->same_hash = fiber->newer = NULL;
  fiber->older = newest;
  *(newest ? &newest->newer : &oldest) = fiber;
  *find(fiber->context) = newest = fiber;
  n_suspended++;
}

void tm_fibers_each_suspended(void (*visit)(TmFiber *fiber))
{
  for (TmFiber *fiber = oldest; fiber; fiber = fiber->newer)
    visit(fiber);
}

void tm_fibers_flush_tally(void)
{
  tm_spool_write_tally(TM_NOTICE_FIBERS_FULL, forgotten, &forgotten_written);
}

void tm_fibers_stop(void)
{
  while (oldest)
    tm_fiber_discard(tm_fiber_take(oldest->context));
  forgotten = forgotten_written = 0;
}
