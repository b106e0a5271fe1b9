#include "analysis/objects/node-sites.h"

#include "analysis/profile/library-frames.h"

guint32 *tm_node_processes_new(const TmSession *session)
{
  guint32 *processes = g_new0(guint32, session->stacks.nodes->len + 1);
  for (guint32 i = 0; i < session->threads->len; i++)
    processes[tm_session_thread(session, i)->root] = tm_session_thread(session, i)->process;
  for (guint32 i = 0; i < session->stacks.nodes->len; i++) {
    guint32 parent = tm_stack_table_node(&session->stacks, i)->parent;
    if (parent != TM_NONE)
      processes[i] = processes[parent];
  }
  return processes;
}

static gboolean is_site(const TmSession *session, const TmNode *node)
{
  const TmLocation *location = tm_session_location(session, node->location);
  const char *file = tm_session_method(session, location->method)->file;
  return location->line > 0 && file && !g_str_has_prefix(file, "<internal:");
}

TmNodeSite *tm_node_sites_new(const TmSession *session)
{
  g_autoptr(TmLibraryFrames) libraries = tm_library_frames_new(session);
  TmNodeSite *sites = g_new(TmNodeSite, session->stacks.nodes->len + 1);
  for (guint32 i = 0; i < session->stacks.nodes->len; i++) {
    const TmNode *node = tm_stack_table_node(&session->stacks, i);
    sites[i] = node->parent == TM_NONE ? (TmNodeSite){TM_NONE, TM_NONE} : sites[node->parent];
    if (!is_site(session, node))
      continue;
    sites[i].line = node->location;
    if (!tm_library_frames_has(libraries, tm_node_method(session, node)))
      sites[i].own_line = node->location;
  }
  return sites;
}

guint32 tm_node_site(const TmSession *session, guint32 node)
{
  while (node != TM_NONE) {
    const TmNode *frame = tm_stack_table_node(&session->stacks, node);
    if (is_site(session, frame))
      return frame->location;
    node = frame->parent;
  }
  return TM_NONE;
}
