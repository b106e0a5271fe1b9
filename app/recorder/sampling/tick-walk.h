/* Finds the stack that a tick saw, from what is left of it and the tick's copies. */
#pragma once

#include "recorder/base/threads.h"
#include "recorder/sampling/ticks.h"

/* As tm_walk_collected_stack(), for a thread that was running at `tick`. */
TmNodeId tm_walk_stack_at_tick(TmRubyThread *thread, const TmSamplerTick *tick, TmLevel limit);
