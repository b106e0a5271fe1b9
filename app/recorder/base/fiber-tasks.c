#include "recorder/base/fiber-tasks.h"

#include "recorder/base/open-requests.h"

#include <string.h>

/* A scheduler's method resumes a task itself, or through a helper or two. */
enum {
  FRAMES_TO_SEARCH = 6
};

/* Async 1 resumes its tasks from several classes, none of which is its scheduler's. */
static bool is_in_async(const TmVmFrame *frame)
{
  static const char PREFIX[] = "Async::";
  VALUE klass = frame->pc ? tm_class_of(frame->self) : 0;
  const char *name = klass ? tm_module_name(rb_class_real(klass)) : NULL;
  return name && strncmp(name, PREFIX, sizeof PREFIX - 1) == 0;
}

bool tm_switch_is_schedulers(const TmFiber *left)
{
  VALUE scheduler = rb_fiber_scheduler_get();
  const TmContext *context = left->context;
  if (!tm_is_true(scheduler) || !context->stack || !context->frame)
    return false;
  TmLevel level = (TmLevel)context->frame;
  for (int i = 0; i < FRAMES_TO_SEARCH && level < tm_context_bottom(context); i++) {
    const TmVmFrame *frame = (const TmVmFrame *)level;
    if (frame->self == scheduler || (i == 1 && is_in_async(frame)))
      return true;
    level += tm_vm.frame_size;
  }
  return false;
}

static bool has_web_request(const TmFiber *fiber)
{
  for (uint32_t i = 0; i < fiber->n_requests; i++)
    if (fiber->requests[i].view.kind == TM_REQUEST_WEB)
      return true;
  return false;
}

void tm_fiber_leave_web_requests(TmFiber *fiber)
{
  for (const TmFiber *other = fiber->owner; other; other = other->owner)
    if (has_web_request(other))
      fiber->owner = other->owner;
}

/* A task belongs to the code that runs the scheduler, which lies beneath every task. */
void tm_fiber_choose_owner(TmFiber *fiber, bool is_task)
{
  fiber->is_task = is_task;
  fiber->owner = fiber->resumer;
  for (const TmFiber *other = fiber->resumer; is_task && other; other = other->resumer)
    if (other->is_task)
      fiber->owner = other->resumer;
  if (has_web_request(fiber))
    tm_fiber_leave_web_requests(fiber);
}
