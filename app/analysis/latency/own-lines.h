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
  guint32 node; /* that of an own line */
} TmOwnLine;

typedef struct TmOwnLines TmOwnLines;

/* `stacks` are the session's stacks or its triggers. Both are borrowed. */
TmOwnLines *tm_own_lines_new(const TmSession *session, const TmStackTable *stacks);
void tm_own_lines_free(TmOwnLines *lines);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmOwnLines, tm_own_lines_free)

/* For a node, which may be TM_NONE, that was seen in the request. Code outside that is not own. */
const TmOwnLine *tm_own_line_in(TmOwnLines *lines, const TmRequestSlice *request, guint32 node);

/* "Billing#rate (billing.rb:12)" */
char *tm_name_line(const TmSession *session, guint32 location);
