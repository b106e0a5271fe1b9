/* For each stack, the innermost line of the program's own code: the one that its owner can change.
 */
#pragma once

#include "core/session.h"

typedef struct {
  /* In TmSession.locations, and the same for one line in any state. A stack with no own code has
   * its innermost Ruby frame here, and one with no frames TM_NONE. */
  guint32 location;
  guint32 callee, leaf; /* the outermost and innermost library methods beneath it, or TM_NONE */
  bool is_own;
} TmOwnLine;

/* One for each of the nodes of `stacks`, which are the session's stacks or its triggers. */
TmOwnLine *tm_own_lines_new(const TmSession *session, const TmStackTable *stacks);

/* The location for a node that may be TM_NONE. */
static inline guint32 tm_own_line_of(const TmOwnLine *lines, guint32 node)
{
  return node == TM_NONE ? TM_NONE : lines[node].location;
}

/* "Billing#rate (billing.rb:12)" */
char *tm_name_line(const TmSession *session, guint32 location);
