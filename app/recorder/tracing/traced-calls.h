/* A fiber's open calls, as the tracer has seen them, and their nodes in the call tree. */
#pragma once

#include "recorder/base/threads.h"

static inline TmNodeId tm_traced_node(const TmFiber *fiber)
{
  return fiber->n_calls ? fiber->calls[fiber->n_calls - 1].node : fiber->base;
}

static inline void tm_traced_drop_from(TmFiber *fiber, TmLevel level)
{
  while (fiber->n_calls && fiber->calls[fiber->n_calls - 1].level <= level)
    fiber->n_calls--;
}

/* Makes room for more. False if out of memory. */
bool tm_traced_grow(TmFiber *fiber);

/* Hangs the calls beneath whoever resumed the fiber this time. Those of another `generation` of the
 * hook are dropped. */
void tm_traced_graft(TmRubyThread *thread, TmFiber *fiber, uint32_t generation);

/* The next graft finds the nodes again. The second is for renumbering. */
void tm_traced_forget_nodes(TmFiber *fiber);
void tm_traced_carry_methods(TmFiber *fiber);
