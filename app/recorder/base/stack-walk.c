#include "recorder/base/stack-walk.h"

#include "recorder/base/regions.h"

typedef struct {
  const TmRubyThread *thread;
  TmLevel limit;
  bool collected_only;
  TmNodeId node;
} Walk;

TmNodeId tm_walk_frame(TmNodeId node, const TmVmFrame *frame)
{
  TmFrameKind kind = tm_frame_kind(frame);
  if (kind == TM_FRAME_KIND_INTERNAL)
    return node;
  TmMethodId method = tm_method_of_frame(frame)->method;
  const TmCallNode *caller = &tm_nodes[node];
  bool same_code = kind != TM_FRAME_KIND_METHOD && caller->parent && caller->method == method;
  return same_code ? node : tm_tree_child(node, method);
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
      walk->node = tm_walk_frame(walk->node, (const TmVmFrame *)level);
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

bool tm_walk_is_leaving_uncollected(const TmFiber *fiber, TmLevel level, const TmVmFrame *frame)
{
  const TmMethodEntry *method = fiber->leaving_level == level ? tm_frame_method(frame) : NULL;
  return method && method->called_name == fiber->leaving_name;
}

TmNodeId tm_walk_collected_stack(TmRubyThread *thread, TmLevel limit)
{
  tm_regions_settle(thread);
  const TmVmFrame *top = thread->context->frame;
  if (!thread->on || !tm_thread_is_alive(thread) ||
      tm_walk_is_leaving_uncollected(thread->fiber, (TmLevel)top, top))
    return 0;
  Walk walk = {thread, limit, true, tm_thread_root(thread)};
  add_fiber(&walk, thread->fiber);
  return walk.node;
}
