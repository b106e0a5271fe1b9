#include "analysis/comparison/run-stacks.h"

#include "analysis/profile/library-frames.h"

static void clear_method(gpointer data)
{
  TmMethod *method = data;
  g_free(method->name);
  g_free(method->file);
  g_free(method->compiled);
}

/* `places` has, for each of the session's methods, its place here plus 1, or 0. */
static guint32 keep_method(TmRunStacks *stacks, const TmSession *session, guint32 index,
                           guint32 *places)
{
  if (!places[index]) {
    const TmMethod *method = tm_session_method(session, index);
    TmMethod copy = {g_strdup(method->name), g_strdup(method->file), method->line,
                     .compiled = g_strdup(method->compiled)};
    places[index] = g_array_append_val(stacks->methods, copy)->len;
  }
  return places[index] - 1;
}

static void mark_own_code(TmRunStacks *stacks, const TmSession *session, const guint32 *places)
{
  g_autoptr(TmLibraryFrames) libraries = tm_library_frames_new(session);
  g_byte_array_set_size(stacks->is_own, stacks->methods->len);
  for (guint32 i = 0; i < session->methods->len; i++)
    if (places[i])
      stacks->is_own->data[places[i] - 1] =
          tm_session_method(session, i)->file && !tm_library_frames_has(libraries, i);
}

TmRunStacks *tm_run_stacks_new(const TmProfile *profile, double scale)
{
  const TmSession *session = profile->view->session;
  guint n_nodes = profile->tree->nodes->len;
  TmRunStacks *stacks = g_new(TmRunStacks, 1);
  *stacks = (TmRunStacks){g_array_sized_new(FALSE, FALSE, sizeof(TmRunNode), n_nodes),
                          g_array_new(FALSE, FALSE, sizeof(TmMethod)), g_byte_array_new()};
  g_array_set_clear_func(stacks->methods, clear_method);
  g_autofree guint32 *places = g_new0(guint32, session->methods->len);
  keep_method(stacks, session, TM_METHOD_TOP, places);
  keep_method(stacks, session, TM_METHOD_GC, places);
  for (guint i = 0; i < n_nodes; i++) {
    const TmTreeNode *node = tm_call_tree_node(profile->tree, i);
    TmRunNode kept = {node->parent, keep_method(stacks, session, node->method, places),
                      (float)(node->figures.self * scale)};
    g_array_append_val(stacks->nodes, kept);
  }
  mark_own_code(stacks, session, places);
  return stacks;
}

void tm_run_stacks_free(TmRunStacks *stacks)
{
  g_array_unref(stacks->nodes);
  g_array_unref(stacks->methods);
  g_byte_array_unref(stacks->is_own);
  g_free(stacks);
}
