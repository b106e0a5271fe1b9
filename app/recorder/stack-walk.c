#include "recorder/stack-walk.h"

#include "recorder/regions.h"

typedef struct {
  const TmRubyThread *thread;
  TmLevel limit;
  bool collected_only;
  TmNodeId node;
} Walk;

static void add_frame(Walk *walk, const TmFrame *frame)
{
  TmFrameKind kind = tm_frame_kind(frame);
  if (kind == TM_FRAME_KIND_INTERNAL)
    return;
  TmMethodId method = tm_method_of_frame(frame)->method;
  const TmCallNode *caller = &tm_nodes[walk->node];
  bool same_code = kind != TM_FRAME_KIND_METHOD && caller->parent && caller->method == method;
  if (!same_code)
    walk->node = tm_tree_child(walk->node, method);
}

static void add_fiber(Walk *walk, const TmFiber *fiber)
{
  if (fiber->resumer)
    add_fiber(walk, fiber->resumer);
  const TmContext *context = fiber->context;
  if (!context->stack || !context->frame)
    return;

  TmLevel top = (TmLevel)context->frame;
  if (fiber == walk->thread->fiber) {
    top = walk->thread->own_code > top ? walk->thread->own_code : top;
    top = walk->limit >= top ? walk->limit + 1 : top;
  }
  bool on = tm_regions_inherited_state(fiber);
  uint32_t next_region = 0;
  for (TmLevel level = tm_context_bottom(context) - tm_vm.frame_size; level >= top;
       level -= tm_vm.frame_size) {
    while (next_region < fiber->n_regions && fiber->regions[next_region].level >= level)
      on = fiber->regions[next_region++].collect;
    if (on || !walk->collected_only)
      add_frame(walk, (const TmFrame *)level);
  }
  /* A C method's return is announced after its frame has gone. */
  if (next_region < fiber->n_regions && fiber->regions[next_region].collect)
    walk->node = tm_tree_child(walk->node, fiber->regions[next_region].c_method);
}

TmNodeId tm_walk_whole_stack(const TmRubyThread *thread, TmNodeId root)
{
  Walk walk = {.thread = thread, .node = root};
  add_fiber(&walk, thread->fiber);
  return walk.node;
}

static bool is_leaving_uncollected_method(const TmFiber *fiber, TmLevel level, const TmFrame *frame)
{
  const TmMethodEntry *method = fiber->leaving_level == level ? tm_frame_method(frame) : NULL;
  return method && method->called_name == fiber->leaving_name;
}

TmNodeId tm_walk_collected_stack(TmRubyThread *thread, TmLevel limit)
{
  tm_regions_settle(thread);
  const TmFrame *top = thread->context->frame;
  if (!thread->on || !tm_thread_is_alive(thread) ||
      is_leaving_uncollected_method(thread->fiber, (TmLevel)top, top))
    return 0;
  Walk walk = {thread, limit, true, tm_thread_root(thread)};
  add_fiber(&walk, thread->fiber);
  return walk.node;
}

/* How many of the tick's copies, from the innermost, are of frames that have gone since. */
static uint32_t count_gone(const TmContext *context, const TmTick *tick)
{
  uint32_t gone = tick->n_copies;
  for (; gone > 0; gone--) {
    TmLevel level = tick->top + (gone - 1) * tm_vm.frame_size;
    if (level < (TmLevel)context->frame ||
        !tm_frame_is_as_copied((const TmFrame *)level, &tick->copies[gone - 1]))
      break;
  }
  return gone;
}

TmNodeId tm_walk_stack_at_tick(TmRubyThread *thread, const TmTick *tick, TmLevel limit)
{
  if (!tm_thread_is_alive(thread) || !tick->top)
    return 0;
  uint32_t gone = count_gone(thread->context, tick);
  TmLevel outermost_kept = tick->top + gone * tm_vm.frame_size;
  bool is_cut = limit >= outermost_kept;
  Walk walk = {.node = tm_walk_collected_stack(thread, is_cut ? limit : outermost_kept - 1)};
  /* A collector's call that is still open has its place in the node already. */
  const TmFiber *fiber = thread->fiber;
  bool in_region = fiber->n_regions && fiber->regions[fiber->n_regions - 1].level < outermost_kept;
  if (!walk.node || is_cut || in_region || thread->own_code || tick->epoch != tm_vm_epoch())
    return walk.node;

  TmRevivedFrame revived;
  while (gone-- > 0 && tm_frame_revive(&tick->copies[gone], &revived)) {
    if (is_leaving_uncollected_method(fiber, tick->top + gone * tm_vm.frame_size, &revived.frame))
      return 0;
    add_frame(&walk, &revived.frame);
  }
  return walk.node;
}
