#include "recorder/collectors/calls.h"

#include "format/record.h"
#include "recorder/base/recorder.h"
#include "recorder/base/regions.h"
#include "recorder/base/source.h"
#include "recorder/collectors/matcher.h"

/* Whether `call` is the innermost region's method going on through super. */
static bool continues_region(const TmFiber *fiber, VALUE self, const TmCallee *call)
{
  const TmRegion *region = tm_region_innermost_call(fiber);
  if (!region || region->name != call->name || tm_level_is_c_call(region->level))
    return false;
  const TmVmFrame *frame = (const TmVmFrame *)region->level;
  return frame->self == self &&
         tm_matcher_is_further_up(call->receiver_class, call->owner, tm_frame_method(frame)->owner);
}

static bool read_callee(const TmEvent *event, TmCallee *call)
{
  *call = (TmCallee){tm_class_of(event->self), event->owner, event->called_name};
  if (event->kind == RUBY_EVENT_C_CALL)
    return true;
  const TmMethodEntry *method = tm_frame_method(event->frame);
  if (method)
    *call = (TmCallee){call->receiver_class, method->owner, method->called_name};
  return method != NULL;
}

/* `found` is false unless the call opens a region. */
static TmMatch match_call(const TmFiber *fiber, VALUE self, TmCallee *call)
{
  call->through_super = continues_region(fiber, self, call);
  TmMatch match = tm_matcher_find(call);
  const TmRegion *outer = tm_region_innermost_call(fiber);
  if (call->through_super && outer->inherited && outer->collector == match.collector)
    match.found = false;
  return match;
}

void tm_calls_adopt(const TmRunningCall *running, const TmMethodEntry *method, const void *source)
{
  const TmVmFrame *frame = running->frame;
  TmCallee call = {tm_class_of(frame->self), method->owner, method->called_name};
  TmMatch match =
      call.receiver_class ? match_call(running->fiber, frame->self, &call) : (TmMatch){0};
  if (!match.found)
    return;
  TmRegion region = {
      .level = tm_running_call_level(running),
      .name = call.name,
      .source = source,
      .start = tm_now(),
      .collector = match.collector,
      .thread_number = running->thread->number,
      .c_method = tm_frame_is_c_method(frame) ? tm_method_of_frame(frame)->method : 0,
      .flags = TM_CALL_FLAG_UNCOUNTED,
      .collect = tm_recorder.control->collectors[match.collector].collect,
      .inherited = match.inherited,
  };
  tm_lock();
  tm_region_add(running->fiber, region);
  tm_unlock();
}

void tm_calls_enter(TmRubyThread *thread, const TmEvent *event, const void *source)
{
  TmFiber *fiber = thread->fiber;
  TmLevel level = tm_event_level(event);
  TmCallee call;
  if (thread->own_code || !read_callee(event, &call))
    return;
  TM_TELL_SOURCES(catch_up, thread, level);
  fiber->leaving_level = 0;

  bool changed = tm_regions_close_stale(thread);
  const TmRegion *outer = tm_region_innermost_call(fiber);
  if (outer && outer->level == level) {
    if (outer->source != source && outer->name == call.name)
      return;
    tm_regions_close_innermost(thread, TM_CALL_FLAG_END_UNKNOWN);
    changed = true;
  }
  if (changed)
    tm_regions_update_state(thread);

  TmMatch match = match_call(fiber, event->self, &call);
  if (!match.found)
    return;

  tm_region_open(thread,
                 (TmRegion){
                     .level = level,
                     .name = call.name,
                     .source = source,
                     .start = tm_now(),
                     .collector = match.collector,
                     .thread_number = thread->number,
                     .c_method = tm_level_is_c_call(level) ? tm_method_of_c_call(event)->method : 0,
                     .flags = tm_regions_entry_flags(fiber, match.collector),
                     .collect = tm_recorder.control->collectors[match.collector].collect,
                     .inherited = match.inherited,
                 },
                 match.label);
  tm_regions_update_state(thread);
}

/* When an exception leaves a C method, the return is announced from the method's own frame. */
static bool ends(const TmRegion *region, const TmEvent *event)
{
  if (region->level == tm_event_level(event))
    return true;
  return event->kind == RUBY_EVENT_C_RETURN && tm_level_is_c_call(region->level) &&
         tm_level_frame(region->level) == (TmLevel)event->frame &&
         region->name == event->called_name;
}

void tm_calls_leave(TmRubyThread *thread, const TmEvent *event)
{
  TmFiber *fiber = thread->fiber;
  if (fiber->n_regions == 0 || thread->own_code)
    return;
  if (tm_regions_close_stale(thread))
    tm_regions_update_state(thread);
  const TmRegion *region = tm_region_innermost_call(fiber);
  if (!region || !ends(region, event))
    return;

  TM_TELL_SOURCES(catch_up, thread, 0);
  region = tm_region_innermost_call(fiber);
  if (!region)
    return;
  fiber->leaving_level = region->collect ? 0 : region->level;
  fiber->leaving_name = region->name;
  tm_regions_close_innermost(thread, 0);
  tm_regions_update_state(thread);
}
