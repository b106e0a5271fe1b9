#include "analysis/profile/profile.h"

#include <stdlib.h>

/* How often a method or edge is on the stack being walked. */
typedef struct {
  guint32 depth;
  guint32 entry; /* for a method, the edge that entered it first */
} Presence;

typedef struct {
  TmProfile *profile;
  TmStackTable row_index, edge_index; /* used as sets of pairs */
  GArray *row_presence, *edge_presence;
} Builder;

typedef struct {
  guint32 row, edge;
} Frame;

static guint32 find_row(Builder *builder, guint32 method)
{
  guint32 row = tm_stack_table_child(&builder->row_index, 0, method);
  if (row == builder->profile->rows->len) {
    TmProfileRow added = {.method = method};
    g_array_append_val(builder->profile->rows, added);
    g_array_set_size(builder->row_presence, row + 1);
  }
  return row;
}

static guint32 find_edge(Builder *builder, guint32 caller, guint32 callee)
{
  guint32 edge = tm_stack_table_child(&builder->edge_index, caller, callee);
  if (edge == builder->profile->edges->len) {
    TmEdge added = {.caller = caller, .callee = callee};
    g_array_append_val(builder->profile->edges, added);
    g_array_set_size(builder->edge_presence, edge + 1);
  }
  return edge;
}

static void add_visit(TmFigures *sum, TmFigures figures, gboolean outermost)
{
  if (!outermost)
    figures.total = figures.total_allocations = 0;
  tm_figures_add(sum, &figures);
}

static Frame enter(Builder *builder, const TmTreeNode *node, const Frame *caller)
{
  TmProfile *profile = builder->profile;
  Frame frame = {find_row(builder, node->method), TM_NONE};
  if (caller)
    frame.edge = find_edge(builder, caller->row, frame.row);

  Presence *presence = &g_array_index(builder->row_presence, Presence, frame.row);
  gboolean outermost = presence->depth++ == 0;
  if (outermost)
    presence->entry = frame.edge;
  add_visit(&tm_profile_row(profile, frame.row)->figures, node->figures, outermost);

  TmFigures uncounted = node->figures;
  uncounted.calls = 0;
  if (presence->entry != TM_NONE)
    add_visit(&tm_profile_edge(profile, presence->entry)->figures, uncounted, outermost);
  if (caller) {
    TmEdge *edge = tm_profile_edge(profile, frame.edge);
    edge->figures.calls += node->figures.calls;
    add_visit(&edge->on_stack, node->figures,
              g_array_index(builder->edge_presence, Presence, frame.edge).depth++ == 0);
  }
  return frame;
}

static void leave(Builder *builder, const Frame *frame)
{
  g_array_index(builder->row_presence, Presence, frame->row).depth--;
  if (frame->edge != TM_NONE)
    g_array_index(builder->edge_presence, Presence, frame->edge).depth--;
}

static gboolean add_tree(Builder *builder, const TmCallTree *tree, TmProgress *progress,
                         GError **error)
{
  g_autofree Frame *stack = g_new(Frame, tree->max_depth + 1);
  for (guint32 at = 0, done = 0; at != TM_NONE; done++) {
    if (!tm_progress_step(progress, done, tree->nodes->len, 0.7, 0.9, error))
      return FALSE;
    const TmTreeNode *node = tm_call_tree_node(tree, at);
    stack[node->depth] = enter(builder, node, node->depth ? &stack[node->depth - 1] : NULL);

    guint32 next = node->n_children ? node->first_child : TM_NONE;
    for (; next == TM_NONE && at != TM_NONE; at = tm_call_tree_node(tree, at)->parent) {
      leave(builder, &stack[tm_call_tree_node(tree, at)->depth]);
      next = tm_call_tree_next_sibling(tree, at);
    }
    at = next;
  }
  return TRUE;
}

static void add_pairs(Builder *builder, const GArray *pairs)
{
  TmProfile *profile = builder->profile;
  for (guint i = 0; i < pairs->len; i++) {
    const TmPair *pair = &g_array_index(pairs, TmPair, i);
    TmFigures figures = {pair->calls, MAX(pair->total, 0), pair->self < 0 ? 0 : pair->self};
    guint32 row = find_row(builder, pair->method);
    if (pair->caller == TM_NONE) {
      tm_figures_add(&tm_profile_row(profile, row)->figures, &figures);
      continue;
    }
    guint32 index = find_edge(builder, find_row(builder, pair->caller), row);
    TmEdge *edge = tm_profile_edge(profile, index);
    tm_figures_add(&edge->figures, &figures);
    edge->on_stack = edge->figures;
  }
}

static gboolean add_up(TmProfile *profile, const TmViewThread *thread, TmProgress *progress,
                       GError **error)
{
  Builder builder = {.profile = profile,
                     .row_presence = g_array_new(FALSE, TRUE, sizeof(Presence)),
                     .edge_presence = g_array_new(FALSE, TRUE, sizeof(Presence))};
  tm_stack_table_init(&builder.row_index);
  tm_stack_table_init(&builder.edge_index);
  find_row(&builder, TM_METHOD_TOP);

  const TmStackView *view = profile->view;
  gboolean finished = TRUE;
  if (profile->tree)
    finished = add_tree(&builder, profile->tree, progress, error);
  else if (thread)
    add_pairs(&builder, tm_session_thread(view->session, thread->thread)->pairs);
  else
    for (guint i = 0; i < view->threads->len; i++)
      add_pairs(&builder,
                tm_session_thread(view->session, tm_stack_view_thread(view, i)->thread)->pairs);
  profile->total = tm_profile_row(profile, 0)->figures.total;
  profile->total_allocations = tm_profile_row(profile, 0)->figures.total_allocations;

  tm_stack_table_clear(&builder.row_index);
  tm_stack_table_clear(&builder.edge_index);
  g_array_unref(builder.row_presence);
  g_array_unref(builder.edge_presence);
  return finished;
}

/* The sort is stable, so callers come before callees of the same total. */
static gint compare_rows(gconstpointer a, gconstpointer b)
{
  double left = ((const TmProfileRow *)a)->figures.total;
  double right = ((const TmProfileRow *)b)->figures.total;
  return (left < right) - (left > right);
}

static void sort_rows(TmProfile *profile)
{
  /* Each row carries its old place through the sort in a field that is still unused. */
  for (guint32 i = 0; i < profile->rows->len; i++)
    tm_profile_row(profile, i)->first_caller = i;
  g_array_sort(profile->rows, compare_rows);
  g_autofree guint32 *places = g_new(guint32, profile->rows->len);
  for (guint32 i = 0; i < profile->rows->len; i++)
    places[tm_profile_row(profile, i)->first_caller] = i;
  for (guint32 i = 0; i < profile->edges->len; i++) {
    TmEdge *edge = tm_profile_edge(profile, i);
    edge->caller = places[edge->caller];
    edge->callee = places[edge->callee];
  }
}

static gint compare_by_caller(gconstpointer a, gconstpointer b)
{
  const TmEdge *left = a;
  const TmEdge *right = b;
  if (left->caller != right->caller)
    return left->caller < right->caller ? -1 : 1;
  return tm_figures_compare(&left->figures, &right->figures);
}

static gint compare_indexed_edges(gconstpointer a, gconstpointer b, gpointer profile)
{
  return tm_figures_compare(&tm_profile_edge(profile, *(const guint32 *)a)->figures,
                            &tm_profile_edge(profile, *(const guint32 *)b)->figures);
}

static void index_edges(TmProfile *profile)
{
  g_array_sort(profile->edges, compare_by_caller);
  for (guint32 i = 0; i < profile->edges->len; i++) {
    tm_profile_row(profile, tm_profile_edge(profile, i)->caller)->n_callees++;
    tm_profile_row(profile, tm_profile_edge(profile, i)->callee)->n_callers++;
  }
  for (guint32 i = 0, callers = 0, callees = 0; i < profile->rows->len; i++) {
    TmProfileRow *row = tm_profile_row(profile, i);
    row->first_callee = callees;
    row->first_caller = callers;
    callees += row->n_callees;
    callers += row->n_callers;
    row->n_callers = 0;
  }
  profile->callers = g_new(guint32, profile->edges->len + 1);
  for (guint32 i = 0; i < profile->edges->len; i++) {
    TmProfileRow *row = tm_profile_row(profile, tm_profile_edge(profile, i)->callee);
    profile->callers[row->first_caller + row->n_callers++] = i;
  }
  for (guint32 i = 0; i < profile->rows->len; i++) {
    const TmProfileRow *row = tm_profile_row(profile, i);
    qsort_r(profile->callers + row->first_caller, row->n_callers, sizeof(guint32),
            compare_indexed_edges, profile);
  }
}

TmProfile *tm_profile_new_from_view(TmStackView *view, const TmViewThread *thread,
                                    TmProgress *progress, GError **error)
{
  g_autoptr(TmProfile) profile = g_atomic_rc_box_new0(TmProfile);
  profile->view = tm_stack_view_ref(view);
  profile->thread = thread ? thread->thread : TM_NONE;
  profile->rows = g_array_new(FALSE, FALSE, sizeof(TmProfileRow));
  profile->edges = g_array_new(FALSE, FALSE, sizeof(TmEdge));
  if (view->session->profile != TM_PROFILE_PAIRS) {
    profile->tree = tm_call_tree_new(view, thread, progress, error);
    if (!profile->tree)
      return NULL;
  }
  if (!add_up(profile, thread, progress, error))
    return NULL;
  sort_rows(profile);
  if (!tm_progress_update(progress, 0.93, error))
    return NULL;
  index_edges(profile);
  return tm_progress_update(progress, 1, error) ? g_steal_pointer(&profile) : NULL;
}

TmProfile *tm_profile_new(TmSession *session, const TmScope *scope, const TmSettings *filters,
                          TmProgress *progress, GError **error)
{
  g_autoptr(TmStackView) view = tm_stack_view_new(session, scope, filters, progress, error);
  return view ? tm_profile_new_from_view(view, NULL, progress, error) : NULL;
}

guint32 tm_profile_find_row(const TmProfile *profile, guint32 method)
{
  for (guint32 row = 0; row < profile->rows->len; row++)
    if (tm_profile_row(profile, row)->method == method)
      return row;
  return TM_NONE;
}

static void clear_profile(gpointer data)
{
  TmProfile *profile = data;
  g_clear_pointer(&profile->tree, tm_call_tree_free);
  g_array_unref(profile->rows);
  g_array_unref(profile->edges);
  g_free(profile->callers);
  tm_stack_view_unref(profile->view);
}

TmProfile *tm_profile_ref(TmProfile *profile)
{
  return g_atomic_rc_box_acquire(profile);
}

void tm_profile_unref(TmProfile *profile)
{
  g_atomic_rc_box_release_full(profile, clear_profile);
}
