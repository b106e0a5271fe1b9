#include "recorder/base/stack-walk.h"

#include "recorder/base/lines.h"
#include "recorder/base/regions.h"

typedef struct {
  const TmRubyThread *thread;
  TmLevel limit;
  bool collected_only;
  TmNodeId node;
  TmEarlierPcs earlier;
  uint32_t depth;       /* the frames that it has added */
  TmLevel top, fetched; /* the fiber's innermost frame, and the next one to prefetch for */
} Walk;

/* What a walk made of one frame. Successive stacks mostly begin alike, and this spares those frames
 * three look-ups, each of which is likely to miss the processor's cache. */
typedef struct {
  const void *pc;
  VALUE iseq;
  VALUE method; /* or what leads to it */
  TmNodeId caller, node;
  uint32_t epoch, generation;
} Step;

enum {
  MAX_STEPS = 512,
  FRAMES_AHEAD = 6,
};

static Step steps[MAX_STEPS];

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

/* As a rule one word around a block decides its method, and that needs no look at Ruby's heap. */
static VALUE outer_method_key(const TmVmFrame *frame)
{
  VALUE key = 0;
  for (const VALUE *env = frame->env; env; env = tm_env_outer(env)) {
    if (key && env[TM_ENV_METHOD])
      return (VALUE)tm_frame_method(frame);
    key |= env[TM_ENV_METHOD];
    if (env[TM_ENV_FLAGS] & TM_ENV_IS_OUTERMOST)
      break;
  }
  return key;
}

static VALUE method_key(const TmVmFrame *frame)
{
  TmFrameKind kind = tm_frame_kind(frame);
  if (kind == TM_FRAME_KIND_INTERNAL)
    return 0;
  return kind == TM_FRAME_KIND_METHOD ? frame->env[TM_ENV_METHOD] : outer_method_key(frame);
}

/* The frames inside a new one are mostly new too. Their look-ups can wait for memory together. */
static void prefetch_inside(Walk *walk, TmLevel level)
{
  TmLevel last = level - FRAMES_AHEAD * tm_vm.frame_size;
  walk->fetched = walk->fetched < level ? walk->fetched : level;
  for (; walk->fetched >= last && walk->fetched >= walk->top; walk->fetched -= tm_vm.frame_size) {
    const TmVmFrame *frame = (const TmVmFrame *)walk->fetched;
    tm_lines_prefetch(frame->pc);
    __builtin_prefetch(tm_methods_slot(method_key(frame), 0));
  }
}

/* The caller's root tells whether the walk wants a script's top level. */
static void take_step(Walk *walk, const TmVmFrame *frame, const void *pc)
{
  Step now = {pc, frame->iseq, method_key(frame), walk->node, 0, tm_vm_epoch(), tm_tree_generation};
  Step *last = &steps[walk->depth++ % MAX_STEPS];
  if (last->pc != now.pc || last->iseq != now.iseq || last->method != now.method ||
      last->caller != now.caller || last->epoch != now.epoch ||
      last->generation != now.generation) {
    prefetch_inside(walk, (TmLevel)frame);
    now.node = add_frame(walk->node, frame, pc, walk->collected_only);
    *last = now;
  }
  walk->node = last->node;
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
  walk->top = top;
  walk->fetched = tm_context_bottom(context);
  bool on = tm_regions_inherited_state(fiber);
  uint32_t next_region = 0;
  for (TmLevel level = tm_context_bottom(context) - tm_vm.frame_size; level >= top;
       level -= tm_vm.frame_size) {
    while (next_region < fiber->n_regions && fiber->regions[next_region].level >= level)
      on = fiber->regions[next_region++].collect;
    if (on || !walk->collected_only)
      take_step(walk, (const TmVmFrame *)level, pc_at(walk, level));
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
