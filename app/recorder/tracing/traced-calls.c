#include "recorder/tracing/traced-calls.h"

#include "recorder/base/recorder.h"

bool tm_traced_grow(TmFiber *fiber)
{
  uint32_t capacity = fiber->calls_capacity ? fiber->calls_capacity * 2 : 16;
  TmTracedCall *calls =
      tm_grow(fiber->calls, fiber->n_calls * sizeof *calls, capacity * sizeof *calls);
  if (calls) {
    fiber->calls = calls;
    fiber->calls_capacity = capacity;
  }
  return calls != NULL;
}

void tm_traced_graft(TmRubyThread *thread, TmFiber *fiber, uint32_t generation)
{
  if (fiber->tracer_generation != generation) {
    fiber->tracer_generation = generation;
    fiber->n_calls = 0;
  }
  if (fiber->resumer)
    tm_traced_graft(thread, fiber->resumer, generation);
  TmNodeId node = fiber->resumer ? tm_traced_node(fiber->resumer) : tm_thread_root(thread);
  if (fiber->base == node)
    return;
  fiber->base = node;
  for (uint32_t i = 0; i < fiber->n_calls; i++)
    node = fiber->calls[i].node = tm_tree_child(node, fiber->calls[i].method);
}

void tm_traced_forget_nodes(TmFiber *fiber)
{
  fiber->base = 0;
}

void tm_traced_carry_methods(TmFiber *fiber)
{
  tm_traced_forget_nodes(fiber);
  for (uint32_t i = 0; i < fiber->n_calls; i++) {
    fiber->calls[i].method = tm_methods_carry(fiber->calls[i].method);
    fiber->calls[i].node = 0;
  }
}
