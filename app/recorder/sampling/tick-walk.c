#include "recorder/sampling/tick-walk.h"

#include "recorder/base/stack-walk.h"

/* How many of the tick's copies, from the innermost, are of frames that have gone since. */
static uint32_t count_gone(const TmContext *context, const TmSamplerTick *tick)
{
  uint32_t gone = tick->n_copies;
  for (; gone > 0; gone--) {
    TmLevel level = tick->top + (gone - 1) * tm_vm.frame_size;
    if (level < (TmLevel)context->frame ||
        !tm_frame_is_as_copied((const TmVmFrame *)level, &tick->copies[gone - 1]))
      break;
  }
  return gone;
}

TmNodeId tm_walk_stack_at_tick(TmRubyThread *thread, const TmSamplerTick *tick, TmLevel limit)
{
  if (!tm_thread_is_alive(thread) || !tick->top)
    return 0;
  uint32_t gone = count_gone(thread->context, tick);
  TmLevel outermost_kept = tick->top + gone * tm_vm.frame_size;
  bool is_cut = limit >= outermost_kept;
  const void *pcs[TM_MAX_FRAME_COPIES];
  for (uint32_t i = 0; i < tick->n_copies; i++)
    pcs[i] = tick->copies[i].pc;
  TmNodeId node = tm_walk_earlier_stack(thread, is_cut ? limit : outermost_kept - 1,
                                        (TmEarlierPcs){tick->top, tick->n_copies, pcs});
  /* A collector's call that is still open has its place in the node already. */
  const TmFiber *fiber = thread->fiber;
  bool in_region = fiber->n_regions && fiber->regions[fiber->n_regions - 1].level < outermost_kept;
  if (!node || is_cut || in_region || thread->own_code || tick->epoch != tm_vm_epoch())
    return node;

  TmRevivedFrame revived;
  while (gone-- > 0 && tm_frame_revive(&tick->copies[gone], &revived)) {
    if (tm_walk_is_leaving_uncollected(fiber, tick->top + gone * tm_vm.frame_size, &revived.frame))
      return 0;
    node = tm_walk_frame(node, &revived.frame, pcs[gone]);
  }
  return node;
}
