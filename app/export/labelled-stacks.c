#include "export/labelled-stacks.h"

#include "core/template-name.h"

typedef struct {
  const TmStackView *view;
  TmLabelledStacks *result;
  gboolean has_states;
  guint32 *stack_of, *thread_of; /* for each of the session's nodes */
  GArray *view_nodes;            /* guint32, for each of the result's stacks */
  GArray *labels;                /* guint32 by a request's id: its label plus one */
  TmStackTable keys;             /* numbers the rows */
} Builder;

static void place_nodes(Builder *builder)
{
  const TmStackView *view = builder->view;
  const TmSession *session = view->session;
  TmLabelledStacks *result = builder->result;
  g_autofree guint32 *roots = g_new(guint32, session->threads->len + 1);
  for (guint i = 0; i < view->threads->len; i++) {
    roots[tm_stack_view_thread(view, i)->thread] = tm_stack_table_add_root(&result->stacks);
    g_array_append_vals(builder->view_nodes, &tm_stack_view_thread(view, i)->root, 1);
  }
  for (guint32 i = 0; i < session->stacks.nodes->len; i++) {
    if (view->node_of[i] == TM_NONE)
      continue;
    const TmNode *node = tm_stack_table_node(&session->stacks, i);
    const TmLocation *location = tm_session_location(session, node->location);
    gboolean is_outermost = node->parent == TM_NONE || view->node_of[node->parent] == TM_NONE;
    guint32 stack = is_outermost ? roots[builder->thread_of[i]] : builder->stack_of[node->parent];
    if (node->parent != TM_NONE && view->frames[i].is_shown &&
        !tm_method_is_top_level(tm_session_method(session, location->method))) {
      guint32 place = tm_stack_table_child(&result->places, location->method, location->line);
      stack = tm_stack_table_child(&result->stacks, stack, place);
    }
    if (stack == builder->view_nodes->len)
      g_array_append_val(builder->view_nodes, view->node_of[i]);
    builder->stack_of[i] = stack;
  }
}

static void find_labels(Builder *builder)
{
  const GArray *requests = builder->view->session->slices[TM_SLICE_REQUEST];
  for (guint i = 0; i < requests->len; i++) {
    const TmRequestSlice *request = tm_request_slice_at(requests, i);
    g_array_set_size(builder->labels, MAX(builder->labels->len, request->id + 1));
    g_array_index(builder->labels, guint32, request->id) = request->slice.label + 1;
  }
}

static TmLabelledStack *find_row(Builder *builder, guint32 node, guint32 request)
{
  const TmSession *session = builder->view->session;
  TmThreadState state = tm_node_state(session, tm_stack_table_node(&session->stacks, node));
  state = !builder->has_states ? TM_THREAD_UNKNOWN : state ? state : TM_THREAD_RUNNING;
  guint32 label =
      request < builder->labels->len ? g_array_index(builder->labels, guint32, request) : 0;
  GArray *rows = builder->result->rows;
  guint32 stack = builder->stack_of[node];
  guint32 row = tm_stack_table_child(&builder->keys, stack, label * TM_N_THREAD_STATES + state);
  if (row == rows->len)
    g_array_append_vals(rows, &(TmLabelledStack){builder->thread_of[node], stack, state, label - 1},
                        1);
  return &g_array_index(rows, TmLabelledStack, row);
}

static void add_weight(const TmSession *session, TmLabelledStack *row, guint32 node, double weight)
{
  row->self += weight;
  if (tm_node_state_choice(session, tm_stack_table_node(&session->stacks, node)) == TM_SHOW_RUNNING)
    row->running += weight;
}

static void add_nodes(Builder *builder)
{
  const TmStackView *view = builder->view;
  for (guint32 i = 0; i < view->session->stacks.nodes->len; i++) {
    if (view->node_of[i] == TM_NONE)
      continue;
    TmLabelledStack *row = find_row(builder, i, 0);
    add_weight(view->session, row, i, view->weights[i].self);
    row->allocations += view->weights[i].allocations;
    if (view->has_calls && view->frames[i].is_shown)
      row->calls += tm_stack_table_node(&view->session->stacks, i)->calls;
  }
}

static void add_samples(Builder *builder)
{
  const TmStackView *view = builder->view;
  const TmSession *session = view->session;
  for (guint i = 0; i < session->samples->len; i++) {
    TmSample cut;
    guint32 node = g_array_index(session->samples, TmSample, i).node;
    if (tm_stack_view_sample(view, i, &cut))
      add_weight(session, find_row(builder, node, cut.request), node, cut.weight);
  }
  for (guint i = 0; i < session->allocation_samples->len; i++) {
    const TmSample *sample = &g_array_index(session->allocation_samples, TmSample, i);
    if (view->node_of[sample->node] != TM_NONE && view->weights[sample->node].allocations > 0 &&
        sample->start >= view->scope.from && sample->start <= view->scope.to &&
        tm_request_set_holds(view->requests, sample->request))
      find_row(builder, sample->node, sample->request)->allocations += sample->weight;
  }
}

static gboolean has_labelled_samples(const TmSession *session)
{
  for (guint i = 0; i < session->samples->len; i++)
    if (g_array_index(session->samples, TmSample, i).request)
      return TRUE;
  return FALSE;
}

static gint compare_rows(gconstpointer a, gconstpointer b, gpointer view_nodes)
{
  guint32 left = ((guint32 *)view_nodes)[((const TmLabelledStack *)a)->stack];
  guint32 right = ((guint32 *)view_nodes)[((const TmLabelledStack *)b)->stack];
  return (left > right) - (left < right);
}

TmLabelledStacks *tm_labelled_stacks_new(const TmStackView *view)
{
  const TmSession *session = view->session;
  TmLabelledStacks *result = g_new(TmLabelledStacks, 1);
  tm_stack_table_init(&result->stacks);
  tm_stack_table_init(&result->places);
  tm_stack_table_child(&result->places, TM_METHOD_TOP, 0); /* where roots are */
  result->rows = g_array_new(FALSE, FALSE, sizeof(TmLabelledStack));

  g_autofree guint32 *stack_of = g_new(guint32, session->stacks.nodes->len + 1);
  g_autofree guint32 *thread_of = tm_session_node_threads(session);
  g_autoptr(GArray) view_nodes = g_array_new(FALSE, FALSE, sizeof(guint32));
  g_autoptr(GArray) labels = g_array_new(FALSE, TRUE, sizeof(guint32));
  gboolean has_states = tm_session_stack_states(session) != TM_STACK_STATES_NONE;
  Builder builder = {view, result, has_states, stack_of, thread_of, view_nodes, labels};
  tm_stack_table_init(&builder.keys);
  place_nodes(&builder);
  if (has_labelled_samples(session)) {
    find_labels(&builder);
    add_samples(&builder);
  } else {
    add_nodes(&builder);
  }
  tm_stack_table_clear(&builder.keys);
  g_array_sort_with_data(result->rows, compare_rows, view_nodes->data);
  return result;
}

void tm_labelled_stacks_free(TmLabelledStacks *labelled)
{
  tm_stack_table_clear(&labelled->stacks);
  tm_stack_table_clear(&labelled->places);
  g_array_unref(labelled->rows);
  g_free(labelled);
}
