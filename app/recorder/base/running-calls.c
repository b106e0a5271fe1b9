#include "recorder/base/running-calls.h"

#include "recorder/base/recorder.h"
#include "recorder/base/regions.h"
#include "recorder/base/source.h"

/* A fiber's record is kept while it has anything open, so no call is met twice. */
static void meet(TmRubyThread *thread, TmFiber *fiber)
{
  const TmContext *context = fiber->context;
  if (fiber->is_met || !context->stack || !context->frame)
    return;
  fiber->is_met = true;
  for (TmLevel level = tm_context_bottom(context) - tm_vm.frame_size;
       level >= (TmLevel)context->frame; level -= tm_vm.frame_size) {
    TmRunningCall call = {thread, fiber, (const TmVmFrame *)level};
    if (tm_frame_kind(call.frame) != TM_FRAME_KIND_INTERNAL)
      TM_TELL_SOURCES(meet_call, &call);
  }
}

static void meet_chain(TmRubyThread *thread, TmFiber *fiber)
{
  if (fiber->resumer)
    meet_chain(thread, fiber->resumer);
  meet(thread, fiber);
}

/* A thread's first fiber was met at the start, or has begun since. */
void tm_running_calls_meet_fiber(TmRubyThread *thread)
{
  if (tm_recorder.is_late && thread->fiber->resumer)
    meet(thread, thread->fiber);
}

static void start(void)
{
  for (TmRubyThread *thread = tm_threads; thread && tm_recorder.is_late; thread = thread->next) {
    meet_chain(thread, thread->fiber);
    thread->on = tm_regions_state(thread->fiber);
    TM_TELL_SOURCES(meet_thread, thread);
  }
}

const TmSource tm_running_calls_source = {.start = start};
