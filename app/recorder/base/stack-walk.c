#include "recorder/base/stack-walk.h"

#include "recorder/base/lines.h"
#include "recorder/base/regions.h"

typedef struct {
  const TmRubyThread *thread;
  TmLevel limit;
  bool collected_only;
  TmNodeId node;
  TmEarlierPcs earlier;
} Walk;

/* A block or a clause that runs straight from its method takes that node's place. */
static TmNodeId move_to_line(TmNodeId node, uint32_t line)
{
  const TmCallNode *same = &tm_nodes[node];
  if (!line || line == same->line)
    return node;
  TmNodeId moved = tm_tree_child_at(same->parent, same->method, line);
  return moved == same->parent ? node : moved;
}

static TmNodeId add_frame(TmNodeId node, const TmVmFrame *frame, const void *pc,
                          bool with_top_level)
{
  TmFrameKind kind = tm_frame_kind(frame);
  const TmCallNode *caller = &tm_nodes[node];
  if (kind == TM_FRAME_KIND_INTERNAL)
    return caller->line && tm_frame_is_clause(frame)
               ? move_to_line(node, tm_frame_line(frame, pc, caller->method))
               : node;
  const TmMethodSlot *slot = tm_method_of_frame(frame);
  TmMethodId method = slot->top_level && with_top_level ? slot->top_level : slot->method;
  if (!method)
    return node;
  uint32_t line = tm_frame_line(frame, pc, method);
  bool same_code = kind != TM_FRAME_KIND_METHOD && caller->parent && caller->method == method;
  return same_code ? move_to_line(node, line) : tm_tree_child_at(node, method, line);
}

TmNodeId tm_walk_frame(TmNodeId node, const TmVmFrame *frame, const void *pc)
{
  return add_frame(node, frame, pc, true);
}

static const void *pc_at(const Walk *walk, TmLevel level)
{
  TmLevel distance = level - walk->earlier.top;
  return distance < walk->earlier.count * tm_vm.frame_size
             ? walk->earlier.pcs[distance / tm_vm.frame_size]
             : ((const TmVmFrame *)level)->pc;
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
      walk->node =
          add_frame(walk->node, (const TmVmFrame *)level, pc_at(walk, level), walk->collected_only);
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
  return tm_walk_earlier_stack(thread, limit, (TmEarlierPcs){0});
}

TmNodeId tm_walk_earlier_stack(TmRubyThread *thread, TmLevel limit, TmEarlierPcs earlier)
{
  tm_regions_settle(thread);
  const TmVmFrame *top = thread->context->frame;
  if (!thread->on || !tm_thread_is_alive(thread) ||
      tm_walk_is_leaving_uncollected(thread->fiber, (TmLevel)top, top))
    return 0;
  Walk walk = {thread, limit, true, tm_thread_root(thread), earlier};
  add_fiber(&walk, thread->fiber);
  return walk.node;
}
