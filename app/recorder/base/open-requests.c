#include "recorder/base/open-requests.h"

#include "recorder/base/allocated.h"
#include "recorder/base/queries.h"
#include "recorder/base/recorder.h"
#include "recorder/base/regions.h"
#include "recorder/base/spool-writer.h"

#include <string.h>

/* Of web requests and jobs in one process. Past it none is kept, since keeping only the long ones
 * would bend every percentile. */
enum {
  MAX_STORED = 10000000
};

static atomic_uint n_open;
static uint32_t n_numbered;
static uint64_t n_stored, dropped, dropped_written;

bool tm_open_requests_exist(void)
{
  return atomic_load_explicit(&n_open, memory_order_relaxed) > 0;
}

/* The figures wrap around, so subtracting first is safe. */
static void add_totals(TmUsage *used, TmRubyThread *thread, uint64_t now, int64_t sign)
{
  TmStateTotals totals;
  tm_states_read(thread, now, &totals);
  for (int state = 0; state < TM_N_THREAD_STATES; state++)
    used->states.ns[state] += (uint64_t)sign * totals.ns[state];
  used->allocations += (uint64_t)sign * thread->allocated;
  used->allocation_doubts += (uint64_t)sign * tm_allocated_doubts();
}

static bool is_call(const TmOpenRequest *request)
{
  return request->view.kind == TM_REQUEST_COLLECTOR;
}

/* The fields that REQUEST_OPEN, REQUEST, CALL_OPEN and CALL share. Returns their end. */
static uint64_t *put_head(uint64_t *at, const TmOpenRequest *request, uint64_t flags,
                          uint64_t duration)
{
  const uint64_t head[] = {request->thread_number,
                           is_call(request) ? request->row : request->view.kind,
                           request->start,
                           flags,
                           duration,
                           tm_text_number(request->label),
                           request->number,
                           request->parent};
  return mempcpy(at, head, sizeof head);
}

static void write_open(const TmOpenRequest *request)
{
  uint64_t fields[8];
  const uint64_t *end = put_head(fields, request, 0, 0);
  tm_spool_write(is_call(request) ? TM_RECORD_CALL_OPEN : TM_RECORD_REQUEST_OPEN, fields,
                 (size_t)(end - fields), NULL, NULL);
}

uint32_t tm_open_request_number(TmOpenRequest *request)
{
  if (!request->number) {
    n_numbered = n_numbered % UINT32_MAX + 1; /* an endless session comes round */
    request->number = n_numbered;
    write_open(request);
  }
  return request->number;
}

TmOpenRequest *tm_open_request_innermost(const TmRubyThread *thread)
{
  for (const TmFiber *fiber = thread->fiber; fiber; fiber = fiber->owner)
    for (uint32_t i = fiber->n_requests; i-- > 0;)
      if (fiber->requests[i].counts)
        return &fiber->requests[i];
  return NULL;
}

uint32_t tm_requests_tag(const TmRubyThread *thread)
{
  TmOpenRequest *request = tm_open_request_innermost(thread);
  return request ? tm_open_request_number(request) : 0;
}

/* A call that is too hot to keep must not be stored for the sake of those inside it. */
static uint32_t parent_number(const TmRubyThread *thread)
{
  TmOpenRequest *outer = tm_open_request_innermost(thread);
  if (outer && !outer->number && is_call(outer) && tm_regions_drop_calls_of(outer->row))
    return outer->parent;
  return outer ? tm_open_request_number(outer) : 0;
}

static bool make_room(TmFiber *fiber)
{
  if (fiber->n_requests < fiber->requests_capacity)
    return true;
  uint32_t capacity = fiber->requests_capacity * 2 + 1;
  TmOpenRequest *requests =
      tm_grow(fiber->requests, fiber->n_requests * sizeof *requests, capacity * sizeof *requests);
  if (requests) {
    fiber->requests = requests;
    fiber->requests_capacity = capacity;
  }
  return requests != NULL;
}

TmOpenRequest *tm_open_request_add(TmRubyThread *thread, const TmOpenRequest *request)
{
  TmFiber *fiber = thread->fiber;
  if (!request->label || !make_room(fiber))
    return NULL;
  TmOpenRequest *added = &fiber->requests[fiber->n_requests];
  *added = *request;
  if (added->counts && !is_call(added) && n_stored++ >= MAX_STORED &&
      !tm_recorder.control->is_endless) {
    added->counts = false;
    dropped++;
  }
  added->parent = added->counts ? parent_number(thread) : 0;
  add_totals(&added->used, thread, added->start, -1);
  fiber->n_requests++;
  fiber->suspended_at = 0;
  atomic_store_explicit(&n_open, n_open + 1, memory_order_relaxed);
  return added;
}

TmOpenRequest *tm_open_request_adopt(TmFiber *fiber, const TmOpenRequest *request)
{
  if (!request->label || !make_room(fiber))
    return NULL;
  fiber->requests[fiber->n_requests] = *request;
  atomic_store_explicit(&n_open, n_open + 1, memory_order_relaxed);
  return &fiber->requests[fiber->n_requests++];
}

bool tm_open_request_restart(TmRubyThread *thread, TmOpenRequest *request, uint64_t now)
{
  if (request->number)
    return false;
  request->start = now;
  request->used = (TmUsage){0};
  add_totals(&request->used, thread, now, -1);
  return true;
}

void tm_open_request_rename(TmOpenRequest *request, TmText *label)
{
  bool is_news = request->number && label != request->label;
  request->label = label;
  if (is_news)
    write_open(request);
}

static uint64_t *put_figures(uint64_t *at, const TmOpenRequest *request)
{
  *at++ = request->used.allocation_doubts ? 0 : request->used.allocations + 1;
  *at++ = tm_queries_are_watched() ? request->query_time + 1 : 0;
  *at++ = request->n_queries;
  for (int state = TM_THREAD_RUNNING; state < TM_N_THREAD_STATES; state++)
    *at++ = request->used.states.ns[state];
  return at;
}

void tm_open_request_write_end(TmRubyThread *thread, TmOpenRequest *request, uint64_t now)
{
  if (!request->counts)
    return;
  uint64_t flags = (request->number ? TM_CALL_FLAG_OPENED : 0) |
                   (thread ? 0 : TM_CALL_FLAG_END_UNKNOWN) |
                   (request->was_on ? 0 : TM_CALL_FLAG_UNCOLLECTED);
  uint64_t fields[11 + TM_N_THREAD_STATES];
  uint64_t *end = put_head(fields, request, flags, now - request->start);
  if (thread) {
    add_totals(&request->used, thread, now, 1);
    end = put_figures(end, request);
  }
  /* Missing fields read as zero. Those that the launcher takes for a key must stay. */
  while (end > fields + 8 && end[-1] == 0)
    end--;
  tm_spool_write(is_call(request) ? TM_RECORD_CALL : TM_RECORD_REQUEST, fields,
                 (size_t)(end - fields), NULL, NULL);
}

void tm_open_request_remove(TmFiber *fiber, TmOpenRequest *request)
{
  const TmOpenRequest *last = &fiber->requests[--fiber->n_requests];
  if (request != last)
    memmove(request, request + 1, (size_t)(last - request) * sizeof *request);
  atomic_store_explicit(&n_open, n_open - 1, memory_order_relaxed);
}

void tm_open_requests_note_collection(const TmRubyThread *thread)
{
  for (const TmFiber *fiber = thread->fiber; fiber; fiber = fiber->owner)
    for (uint32_t i = 0; i < fiber->n_requests; i++)
      fiber->requests[i].was_on = true;
}

void tm_open_requests_suspend(TmRubyThread *thread, TmFiber *fiber)
{
  if (fiber->n_requests == 0 || fiber->suspended_at)
    return;
  fiber->suspended_at = tm_now();
  for (uint32_t i = 0; i < fiber->n_requests; i++)
    add_totals(&fiber->requests[i].used, thread, fiber->suspended_at, 1);
}

static void resume(TmRubyThread *thread, TmFiber *fiber)
{
  if (fiber->n_requests == 0 || !fiber->suspended_at)
    return;
  uint64_t now = tm_now();
  for (uint32_t i = 0; i < fiber->n_requests; i++) {
    fiber->requests[i].used.states.ns[TM_THREAD_BLOCKED] += now - fiber->suspended_at;
    add_totals(&fiber->requests[i].used, thread, now, -1);
  }
  fiber->suspended_at = 0;
}

void tm_open_requests_follow(TmRubyThread *thread)
{
  const TmFiber *next_owner = thread->fiber;
  for (TmFiber *fiber = thread->fiber; fiber; fiber = fiber->resumer) {
    if (fiber == next_owner) {
      resume(thread, fiber);
      next_owner = fiber->owner;
    } else {
      tm_open_requests_suspend(thread, fiber);
    }
  }
}

/* Long requests are written ahead of their end, so that a live or killed run shows them. */
static void number_all(TmFiber *fiber)
{
  for (uint32_t i = 0; i < fiber->n_requests; i++)
    if (fiber->requests[i].counts)
      tm_open_request_number(&fiber->requests[i]);
}

void tm_open_requests_flush(void)
{
  if (tm_open_requests_exist())
    tm_threads_each_fiber(number_all);
  tm_spool_write_tally(TM_NOTICE_REQUESTS_DROPPED, dropped, &dropped_written);
  tm_queries_flush_tally();
}

/* The parent counts them. */
static void disown(TmFiber *fiber)
{
  for (uint32_t i = 0; i < fiber->n_requests; i++) {
    fiber->requests[i].counts = false;
    fiber->requests[i].number = 0;
  }
}

void tm_open_requests_after_fork(void)
{
  tm_threads_each_fiber(disown);
  n_numbered = 0;
  n_stored = dropped = dropped_written = 0;
  tm_texts_after_fork();
  tm_queries_after_fork();
}
