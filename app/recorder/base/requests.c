#include "recorder/base/requests.h"

#include "format/record.h"
#include "recorder/base/allocated.h"
#include "recorder/base/fiber-tasks.h"
#include "recorder/base/label-collectors.h"
#include "recorder/base/recorder.h"
#include "recorder/base/regions.h"
#include "recorder/base/source.h"

static TmFiber *replayed;

void tm_requests_replay(TmFiber *fiber)
{
  replayed = fiber;
}

/* Collect calls end with their regions, and are not looked at here. */
static TmOpenRequest *innermost_of(const TmFiber *fiber)
{
  for (uint32_t i = fiber->n_requests; i-- > 0;)
    if (fiber->requests[i].view.kind != TM_REQUEST_COLLECTOR)
      return &fiber->requests[i];
  return NULL;
}

static TmFiber *innermost_fiber(const TmRubyThread *thread)
{
  TmFiber *fiber = replayed ? replayed : thread->fiber;
  while (fiber && !innermost_of(fiber))
    fiber = fiber->owner;
  return fiber;
}

/* Needs the lock. `thread` is NULL if the end was not seen. */
static void end(TmRubyThread *thread, TmFiber *fiber, TmOpenRequest *request)
{
  tm_label_collectors_end(fiber, request, thread ? 0 : TM_CALL_FLAG_END_UNKNOWN);
  tm_open_request_write_end(thread, request, tm_now());
  tm_open_request_remove(fiber, request);
}

void tm_requests_abandon(TmFiber *fiber)
{
  for (TmOpenRequest *request; (request = innermost_of(fiber));)
    end(NULL, fiber, request);
}

/* Also those at `limit` or deeper. */
static bool end_stale(TmRubyThread *thread, TmLevel limit)
{
  bool found = false;
  for (TmOpenRequest *request; (request = innermost_of(thread->fiber)); found = true) {
    if (request->view.level > limit &&
        tm_level_runs(thread->context, request->view.level, request->name))
      break;
    tm_lock();
    end(NULL, thread->fiber, request);
    tm_unlock();
  }
  return found;
}

bool tm_requests_end_stale(TmRubyThread *thread)
{
  return thread->fiber->n_requests > 0 && end_stale(thread, 0);
}

static void follow_label(TmRubyThread *thread)
{
  tm_regions_update_state(thread);
  if (tm_recorder.control->n_label_collectors > 0)
    TM_TELL_SOURCES(follow_label, thread);
}

static void adopt(const TmOpenRequest *request)
{
  tm_lock();
  TmOpenRequest *added = tm_open_request_adopt(replayed, request);
  if (added)
    tm_label_collectors_apply(replayed, added);
  tm_unlock();
}

void tm_request_begin(TmRubyThread *thread, TmRequestKind kind, const char *label, TmLevel level)
{
  TmOpenRequest request = {
      .view = {kind, level},
      .name = tm_level_name(level),
      .label = tm_text_of_label(label),
      .thread_number = thread->number,
      .counts = !replayed && !tm_paused(),
  };
  if (replayed) {
    adopt(&request);
    return;
  }
  TM_TELL_SOURCES(catch_up, thread, level);
  tm_regions_close_stale(thread);
  end_stale(thread, level);
  tm_allocated_update(thread);
  tm_lock();
  if (kind == TM_REQUEST_WEB && thread->fiber->owner) {
    tm_fiber_leave_web_requests(thread->fiber);
    tm_open_requests_follow(thread);
  }
  request.start = tm_now();
  TmOpenRequest *added = tm_open_request_add(thread, &request);
  if (added)
    tm_label_collectors_apply(thread->fiber, added);
  tm_unlock();
  follow_label(thread);
}

void tm_request_name(TmRubyThread *thread, const char *label)
{
  if (!replayed && tm_recorder.control->n_label_collectors > 0)
    TM_TELL_SOURCES(catch_up, thread, 0);
  if (!replayed)
    tm_regions_settle(thread);
  TmFiber *fiber = innermost_fiber(thread);
  TmText *text = fiber ? tm_text_of_label(label) : NULL;
  if (!text)
    return;
  tm_lock();
  tm_open_request_rename(innermost_of(fiber), text);
  tm_label_collectors_apply(fiber, innermost_of(fiber));
  tm_unlock();
  if (!replayed)
    follow_label(thread);
}

void tm_request_end(TmRubyThread *thread, TmLevel level)
{
  if (!innermost_of(thread->fiber))
    return;
  TM_TELL_SOURCES(catch_up, thread, 0);
  tm_regions_close_stale(thread);
  TmOpenRequest *request = innermost_of(thread->fiber);
  if (request && request->view.level == level) {
    tm_allocated_update(thread);
    tm_lock();
    end(thread, thread->fiber, request);
    tm_unlock();
  }
  follow_label(thread);
}

TmFoundRequest *tm_request_innermost(TmRubyThread *thread)
{
  if (!replayed && tm_requests_end_stale(thread))
    tm_regions_settle(thread);
  const TmFiber *fiber = innermost_fiber(thread);
  return fiber ? &innermost_of(fiber)->view : NULL;
}

bool tm_request_is_open(TmRubyThread *thread)
{
  return tm_open_request_innermost(thread) != NULL;
}
