/* The calls that were under way when a session began in a running program. The sources meet their
 * frames, so that each gives its state as if it had been entered. None counts, since its start is
 * unknown. */
#pragma once

#include "recorder/base/threads.h"

/* A frame of any thread, which may be waiting. Its callers have been met. */
typedef struct TmRunningCall {
  TmRubyThread *thread;
  TmFiber *fiber; /* the thread's running one, or one that waits for that */
  const TmVmFrame *frame;
} TmRunningCall;

/* Where the call was announced, or would have been. */
static inline TmLevel tm_running_call_level(const TmRunningCall *call)
{
  return (TmLevel)call->frame + (tm_frame_is_c_method(call->frame) ? tm_vm.frame_size - 1 : 0);
}

/* Reads the stack of the fiber that the current thread has just switched to, which may have been
 * suspended since before the session. tm_regions_settle() must follow. */
void tm_running_calls_meet_fiber(TmRubyThread *thread);
