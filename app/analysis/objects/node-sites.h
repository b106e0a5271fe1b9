/* Where each of a session's stacks stands: in which process, and at which line. */
#pragma once

#include "core/session.h"

/* For each node, its process. */
guint32 *tm_node_processes_new(const TmSession *session);

/* Locations, or TM_NONE. */
typedef struct {
  guint32 line;     /* as tm_node_site() gives it */
  guint32 own_line; /* the innermost that is no library's */
} TmNodeSite;

/* One for each node. */
TmNodeSite *tm_node_sites_new(const TmSession *session);

/* The innermost frame of a node that has a line, as a location; TM_NONE if none has. Methods that
 * Ruby itself defines in Ruby are passed over, as its C methods are. */
guint32 tm_node_site(const TmSession *session, guint32 node);
