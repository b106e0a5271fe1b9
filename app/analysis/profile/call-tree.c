#include "analysis/profile/call-tree.h"

#include "core/method-name.h"

#include <stdlib.h>
#include <string.h>

/* Each top-down node is a climber that starts at its own frame. The climbers of an inverted node
 * are adjacent; expanding the node moves each to its caller and groups them by that method. */
typedef struct {
  guint32 origin, at;
} Climber;

struct TmInversion {
  const TmCallTree *top_down;
  Climber *climbers;
  guint32 *child_of_method; /* scratch; all TM_NONE between expansions */
  GArray *groups;           /* a Group for each inverted node */
};

typedef struct {
  guint32 first, count; /* of the climbers that can go further; none once expanded */
} Group;

void tm_figures_add(TmFigures *sum, const TmFigures *part)
{
  sum->calls += part->calls;
  sum->total += part->total;
  sum->self += part->self;
  sum->total_allocations += part->total_allocations;
  sum->self_allocations += part->self_allocations;
}

int tm_figures_compare(const TmFigures *a, const TmFigures *b)
{
  if (a->total != b->total)
    return a->total < b->total ? 1 : -1;
  return (a->calls < b->calls) - (a->calls > b->calls);
}

static int compare_siblings(const void *a, const void *b)
{
  const TmTreeNode *left = a;
  const TmTreeNode *right = b;
  int order = tm_figures_compare(&left->figures, &right->figures);
  return order ? order : (left->method > right->method) - (left->method < right->method);
}

static void sort_children(TmCallTree *tree, guint32 parent)
{
  const TmTreeNode *node = tm_call_tree_node(tree, parent);
  if (node->n_children > 1)
    qsort(tm_call_tree_node(tree, node->first_child), node->n_children, sizeof *node,
          compare_siblings);
}

static TmCallTree *new_tree(guint capacity)
{
  TmCallTree *tree = g_new0(TmCallTree, 1);
  tree->nodes = g_array_sized_new(FALSE, FALSE, sizeof(TmTreeNode), capacity);
  return tree;
}

static gboolean merge_threads(const TmStackTable *stacks, TmStackTable *merged,
                              TmProgress *progress, GError **error)
{
  guint32 count = stacks->nodes->len;
  g_autofree guint32 *places = g_new(guint32, count + 1);
  tm_stack_table_add_root(merged);
  for (guint32 i = 0; i < count; i++) {
    const TmNode *source = tm_stack_table_node(stacks, i);
    places[i] = source->parent == TM_NONE
                    ? 0
                    : tm_stack_table_child(merged, places[source->parent], source->location);
    TmNode *node = tm_stack_table_node(merged, places[i]);
    node->calls += source->calls;
    node->self += source->self;
    node->allocations += source->allocations;
    if (!tm_progress_step(progress, i, count, 0.4, 0.55, error))
      return FALSE;
  }
  tm_stack_table_drop_index(merged);
  return TRUE;
}

/* A stack node's subtree. Links are relative to the root, which is nobody's child, so 0 is none. */
typedef struct {
  double total, allocations;
  guint32 first_child, next_sibling;
} Subtree;

static Subtree *sum_subtrees(const TmNode *nodes, guint32 root, guint32 count)
{
  Subtree *subtrees = g_new0(Subtree, count);
  for (guint32 i = count; i-- > 0;) {
    subtrees[i].total += nodes[i].self;
    subtrees[i].allocations += nodes[i].allocations;
    if (i == 0)
      break;
    Subtree *parent = &subtrees[nodes[i].parent - root];
    parent->total += subtrees[i].total;
    parent->allocations += subtrees[i].allocations;
    subtrees[i].next_sibling = parent->first_child;
    parent->first_child = i;
  }
  return subtrees;
}

/* Until its own turn comes, the new node's `first_child` is its subtree's. */
static void add_node(const TmSession *session, TmCallTree *tree, guint32 parent,
                     const TmNode *source, const Subtree *subtree)
{
  TmTreeNode node = {
      .parent = parent,
      .method = tm_node_method(session, source),
      .first_child = subtree->first_child,
      .depth = parent == TM_NONE ? 0 : tm_call_tree_node(tree, parent)->depth + 1,
      .figures = {source->calls, subtree->total, source->self, subtree->allocations,
                  source->allocations},
  };
  g_array_append_val(tree->nodes, node);
  tree->max_depth = node.depth;
}

static TmCallTree *lay_out(const TmStackView *view, const TmStackTable *stacks, guint32 root,
                           guint32 end, TmProgress *progress, GError **error)
{
  const TmSession *session = view->session;
  const TmNode *nodes = tm_stack_table_node(stacks, root);
  g_autofree Subtree *subtrees = sum_subtrees(nodes, root, end - root);
  g_autoptr(TmCallTree) tree = new_tree(end - root);
  add_node(session, tree, TM_NONE, nodes, subtrees);
  for (guint32 i = 0; i < tree->nodes->len; i++) {
    guint32 first = tree->nodes->len;
    for (guint32 at = tm_call_tree_node(tree, i)->first_child; at; at = subtrees[at].next_sibling)
      add_node(session, tree, i, &nodes[at], &subtrees[at]);
    tm_call_tree_node(tree, i)->first_child = first;
    tm_call_tree_node(tree, i)->n_children = tree->nodes->len - first;
    sort_children(tree, i);
    if (!tm_progress_step(progress, i, end - root, 0.55, 0.7, error))
      return NULL;
  }
  tree->first_depth = view->shape.n_focuses > 0 && tm_call_tree_node(tree, 0)->n_children == 1;
  return g_steal_pointer(&tree);
}

TmCallTree *tm_call_tree_new(const TmStackView *view, const TmViewThread *thread,
                             TmProgress *progress, GError **error)
{
  g_return_val_if_fail(view->session->profile != TM_PROFILE_PAIRS, NULL);
  if (!thread && view->threads->len == 1)
    thread = tm_stack_view_thread(view, 0);
  if (thread)
    return lay_out(view, &view->stacks, thread->root, thread->end, progress, error);

  TmStackTable merged;
  tm_stack_table_init(&merged);
  TmCallTree *tree = merge_threads(&view->stacks, &merged, progress, error)
                         ? lay_out(view, &merged, 0, merged.nodes->len, progress, error)
                         : NULL;
  tm_stack_table_clear(&merged);
  return tree;
}

guint32 tm_call_tree_walk_on(const TmCallTree *tree, guint32 node)
{
  if (tm_call_tree_node(tree, node)->n_children > 0)
    return tm_call_tree_node(tree, node)->first_child;
  for (; node != TM_NONE; node = tm_call_tree_node(tree, node)->parent)
    if (tm_call_tree_next_sibling(tree, node) != TM_NONE)
      return node + 1;
  return TM_NONE;
}

GArray *tm_call_tree_search(const TmCallTree *top_down, const TmSession *session,
                            const char *search, TmProgress *progress, GError **error)
{
  g_autofree guint8 *answers = g_new0(guint8, session->methods->len);
  g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(guint32));
  for (guint32 at = 0, done = 0; at != TM_NONE; at = tm_call_tree_walk_on(top_down, at), done++) {
    const TmTreeNode *node = tm_call_tree_node(top_down, at);
    guint8 *answer = &answers[node->method];
    if (*answer == TM_UNKNOWN)
      *answer =
          tm_method_is_found(tm_session_method(session, node->method), search) ? TM_YES : TM_NO;
    if (*answer == TM_YES && node->figures.total > 0 && node->depth >= top_down->first_depth)
      g_array_append_val(found, at);
    if (!tm_progress_step(progress, done, top_down->nodes->len, 0, 1, error))
      return NULL;
  }
  return g_steal_pointer(&found);
}

/* Adds a child for each method that the climbers are at. For now, its `n_children` is the number
 * of its climbers that can go further. */
static void gather_callers(TmCallTree *tree, guint32 parent, const Climber *climbers, guint32 count)
{
  TmInversion *inversion = tree->inversion;
  for (guint32 i = 0; i < count; i++) {
    const TmTreeNode *at = tm_call_tree_node(inversion->top_down, climbers[i].at);
    guint32 *child = &inversion->child_of_method[at->method];
    if (*child == TM_NONE) {
      TmTreeNode node = {parent, at->method, .depth = tm_call_tree_node(tree, parent)->depth + 1};
      *child = tree->nodes->len;
      g_array_append_val(tree->nodes, node);
    }
    const TmFigures *own = &tm_call_tree_node(inversion->top_down, climbers[i].origin)->figures;
    TmTreeNode *node = tm_call_tree_node(tree, *child);
    tm_figures_add(&node->figures, &(TmFigures){own->calls, own->self, own->self,
                                                own->self_allocations, own->self_allocations});
    node->n_children += at->depth > inversion->top_down->first_depth;
  }
}

static void share_out_climbers(TmCallTree *tree, guint32 first_child, const Climber *climbers,
                               Group from)
{
  TmInversion *inversion = tree->inversion;
  guint32 next = from.first;
  for (guint32 i = first_child; i < tree->nodes->len; i++) {
    TmTreeNode *child = tm_call_tree_node(tree, i);
    Group group = {.first = next};
    g_array_append_val(inversion->groups, group);
    inversion->child_of_method[child->method] = i;
    next += child->n_children;
    child->n_children = 0;
  }
  for (guint32 i = 0; i < from.count; i++) {
    const TmTreeNode *at = tm_call_tree_node(inversion->top_down, climbers[i].at);
    Group *group = &g_array_index(inversion->groups, Group, inversion->child_of_method[at->method]);
    if (at->depth > inversion->top_down->first_depth)
      inversion->climbers[group->first + group->count++] =
          (Climber){climbers[i].origin, at->parent};
  }
  for (guint32 i = first_child; i < tree->nodes->len; i++)
    inversion->child_of_method[tm_call_tree_node(tree, i)->method] = TM_NONE;
}

void tm_call_tree_expand(TmCallTree *tree, guint32 node)
{
  TmInversion *inversion = tree->inversion;
  Group group = inversion ? g_array_index(inversion->groups, Group, node) : (Group){0};
  if (group.count == 0)
    return;
  g_array_index(inversion->groups, Group, node).count = 0;

  guint32 first_child = tree->nodes->len;
  g_autofree Climber *climbers =
      g_memdup2(inversion->climbers + group.first, group.count * sizeof(Climber));
  gather_callers(tree, node, climbers, group.count);
  tm_call_tree_node(tree, node)->first_child = first_child;
  tm_call_tree_node(tree, node)->n_children = tree->nodes->len - first_child;
  sort_children(tree, node);
  share_out_climbers(tree, first_child, climbers, group);
}

guint32 tm_call_tree_expansion_work(const TmCallTree *tree, guint32 node)
{
  return tree->inversion ? g_array_index(tree->inversion->groups, Group, node).count : 0;
}

gboolean tm_call_tree_has_children(const TmCallTree *tree, guint32 node)
{
  return tm_call_tree_node(tree, node)->n_children > 0 ||
         tm_call_tree_expansion_work(tree, node) > 0;
}

TmCallTree *tm_call_tree_new_inverted(const TmCallTree *top_down, guint32 n_methods)
{
  TmInversion *inversion = g_new(TmInversion, 1);
  *inversion = (TmInversion){top_down, g_new(Climber, top_down->nodes->len),
                             g_new(guint32, n_methods), g_array_new(FALSE, FALSE, sizeof(Group))};
  memset(inversion->child_of_method, 0xff, n_methods * sizeof(guint32));
  Group everyone = {0};
  for (guint32 i = 0; i < top_down->nodes->len; i++) {
    const TmFigures *own = &tm_call_tree_node(top_down, i)->figures;
    if (own->self > 0 || own->calls > 0 || own->self_allocations > 0)
      inversion->climbers[everyone.count++] = (Climber){i, i};
  }
  g_array_append_val(inversion->groups, everyone);

  TmCallTree *tree = new_tree(1);
  TmTreeNode root = {TM_NONE, TM_METHOD_TOP, .figures = tm_call_tree_node(top_down, 0)->figures};
  g_array_append_val(tree->nodes, root);
  tree->inversion = inversion;
  tm_call_tree_expand(tree, 0);
  return tree;
}

void tm_call_tree_free(TmCallTree *tree)
{
  if (tree->inversion) {
    g_free(tree->inversion->climbers);
    g_free(tree->inversion->child_of_method);
    g_array_unref(tree->inversion->groups);
    g_free(tree->inversion);
  }
  g_array_unref(tree->nodes);
  g_free(tree);
}
