/* Folded stacks, as flamegraph.pl reads them: "outer;inner WEIGHT", with threads merged. */
#include "analysis/profile/call-tree.h"
#include "core/method-name.h"
#include "export/stacks.h"
#include "export/writers.h"

#include <glib/gi18n.h>

gboolean tm_write_folded(const TmExportJob *job, GError **error)
{
  const TmSession *session = job->view->session;
  TmProgress unwatched = tm_export_substep(job);
  g_autoptr(TmCallTree) tree = tm_call_tree_new(job->view, NULL, &unwatched, error);
  if (!tree)
    return FALSE;
  if (session->weight_unit == TM_WEIGHT_SECONDS)
    g_ptr_array_add(job->notes, g_strdup(_("The number after each stack is in microseconds.")));

  g_autoptr(GString) path = g_string_new(NULL);
  g_autofree gsize *lengths = g_new0(gsize, tree->max_depth + 1);
  double sum = 0;
  guint64 written = 0;
  for (guint32 at = 0, done = 0; at != TM_NONE; at = tm_call_tree_walk_on(tree, at), done++) {
    const TmTreeNode *node = tm_call_tree_node(tree, at);
    g_autofree char *name = tm_printable_text(tm_session_method(session, node->method)->name);
    g_string_truncate(path, node->depth > 1 ? lengths[node->depth - 1] : 0);
    g_string_append(path, node->depth > 1 ? ";" : "");
    g_string_append(path, g_strdelimit(name, ";", ':'));
    lengths[node->depth] = path->len;

    /* Rounding the running sum keeps the total right, however many stacks are under a unit. */
    sum += node->figures.self;
    guint64 weight = tm_whole_weight(session, sum, 1e6) - written;
    written += weight;
    if (weight > 0)
      fprintf(job->stream, "%s %" G_GUINT64_FORMAT "\n", path->str, weight);
    if (!tm_export_step(job, done, tree->nodes->len, error))
      return FALSE;
  }
  return TRUE;
}
