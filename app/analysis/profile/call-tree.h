/* Call trees. Node 0 is the root, and a node's children are adjacent, largest total first. */
#pragma once

#include "analysis/profile/stack-view.h"

/* Times are in the session's weight unit. `self` is NAN on an edge whose source lacks it. */
typedef struct {
  guint64 calls;
  double total, self;
  double total_allocations, self_allocations;
} TmFigures;

typedef struct {
  guint32 parent; /* TM_NONE for the root */
  guint32 method; /* in TmSession.methods */
  guint32 first_child, n_children;
  guint32 depth;
  TmFigures figures;
} TmTreeNode;

typedef struct TmInversion TmInversion;

typedef struct {
  GArray *nodes;          /* TmTreeNode */
  guint32 max_depth;      /* of a top-down tree */
  guint32 first_depth;    /* 1 if a focus has left "(top)" with nothing but its one callee */
  TmInversion *inversion; /* private */
} TmCallTree;

/* The top-down tree of one of the view's threads, or of all merged if `thread` is NULL. */
TmCallTree *tm_call_tree_new(const TmStackView *view, const TmViewThread *thread,
                             TmProgress *progress, GError **error);

/* The root's children are all the methods, and any other node's are its callers. A node's figures
 * are the first method's own (total equals self) when reached that way. Whole, this tree could
 * have a node for each frame of each stack, so it grows on demand, on one thread at a time.
 * It borrows `top_down`. */
TmCallTree *tm_call_tree_new_inverted(const TmCallTree *top_down, guint32 n_methods);

/* Call before reading a node's children. In an inverted tree, this can move the nodes. */
void tm_call_tree_expand(TmCallTree *tree, guint32 node);
gboolean tm_call_tree_has_children(const TmCallTree *tree, guint32 node);

/* The nodes (guint32) that have time and whose methods are found, each before its callees.
 * `search` is from tm_search_prepare(). Fails only when cancelled. */
GArray *tm_call_tree_search(const TmCallTree *top_down, const TmSession *session,
                            const char *search, TmProgress *progress, GError **error);

/* The next node of a depth-first walk of a top-down tree, or TM_NONE. */
guint32 tm_call_tree_walk_on(const TmCallTree *tree, guint32 node);

/* How many stacks expanding the node has to visit. */
guint32 tm_call_tree_expansion_work(const TmCallTree *tree, guint32 node);

void tm_call_tree_free(TmCallTree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmCallTree, tm_call_tree_free)

void tm_figures_add(TmFigures *sum, const TmFigures *part);

/* Larger totals first, then more calls. */
int tm_figures_compare(const TmFigures *a, const TmFigures *b);

static inline TmTreeNode *tm_call_tree_node(const TmCallTree *tree, guint32 node)
{
  return &g_array_index(tree->nodes, TmTreeNode, node);
}

/* TM_NONE after the last. */
static inline guint32 tm_call_tree_next_sibling(const TmCallTree *tree, guint32 node)
{
  gboolean found = node + 1 < tree->nodes->len && tm_call_tree_node(tree, node + 1)->parent ==
                                                      tm_call_tree_node(tree, node)->parent;
  return found ? node + 1 : TM_NONE;
}
