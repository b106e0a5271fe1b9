/* Turns a thread's stack into a node of the call tree. A fiber's frames hang beneath those of the
 * fiber that resumed it. */
#pragma once

#include "recorder/base/threads.h"

/* Every frame, under `root`. */
TmNodeId tm_walk_whole_stack(const TmRubyThread *thread, TmNodeId root);

/* Only the frames entered while collection was ON, down to but not including `limit` (0 for no
 * limit). Returns 0 if the thread is OFF. */
TmNodeId tm_walk_collected_stack(TmRubyThread *thread, TmLevel limit);

/* Where the innermost frames of a thread's stack were a moment ago. */
typedef struct {
  TmLevel top;
  uint32_t count;
  const void *const *pcs; /* from `top` outwards */
} TmEarlierPcs;

/* As the one before, with those frames at their earlier lines. */
TmNodeId tm_walk_earlier_stack(TmRubyThread *thread, TmLevel limit, TmEarlierPcs earlier);

/* The node for `frame` at `pc`, called from `node`. */
TmNodeId tm_walk_frame(TmNodeId node, const TmVmFrame *frame, const void *pc);

/* Whether `frame`, at `level`, is a Don't Collect method that has announced its return. */
bool tm_walk_is_leaving_uncollected(const TmFiber *fiber, TmLevel level, const TmVmFrame *frame);
