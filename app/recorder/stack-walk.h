/* Turns a thread's stack into a node of the call tree. A fiber's frames hang beneath those of the
 * fiber that resumed it. */
#pragma once

#include "recorder/threads.h"
#include "recorder/ticks.h"

/* Every frame, under `root`. */
TmNodeId tm_walk_whole_stack(const TmRubyThread *thread, TmNodeId root);

/* Only the frames entered while collection was ON, down to but not including `limit` (0 for no
 * limit). Returns 0 if the thread is OFF. */
TmNodeId tm_walk_collected_stack(TmRubyThread *thread, TmLevel limit);

/* The same for the stack as it was at `tick`, when the thread was running. */
TmNodeId tm_walk_stack_at_tick(TmRubyThread *thread, const TmTick *tick, TmLevel limit);
