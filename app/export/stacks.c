#include "export/stacks.h"

void tm_stack_methods(const TmStackView *view, guint32 node, GArray *methods)
{
  g_array_set_size(methods, 0);
  const TmNode *frame = tm_stack_table_node(&view->stacks, node);
  for (; frame->parent != TM_NONE; frame = tm_stack_table_node(&view->stacks, frame->parent))
    g_array_append_vals(methods, &tm_session_location(view->session, frame->location)->method, 1);
  if (methods->len == 0)
    g_array_append_vals(methods, &(guint32){TM_METHOD_TOP}, 1);

  guint32 *items = (guint32 *)methods->data;
  for (guint low = 0, high = methods->len - 1; low < high; low++, high--) {
    guint32 inner = items[low];
    items[low] = items[high];
    items[high] = inner;
  }
}

static guint thread_of(const TmStackView *view, guint32 node)
{
  guint low = 0;
  for (guint high = view->threads->len - 1; low < high;) {
    guint middle = low + (high - low) / 2;
    if (node >= tm_stack_view_thread(view, middle)->end)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static GPtrArray *list_samples(const TmStackView *view, gboolean with_session_nodes)
{
  GPtrArray *threads = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
  for (guint i = 0; i < view->threads->len; i++)
    g_ptr_array_add(threads, g_array_new(FALSE, FALSE, sizeof(TmSample)));
  for (guint i = 0; i < view->session->samples->len; i++) {
    TmSample sample;
    if (!tm_stack_view_sample(view, i, &sample))
      continue;
    GArray *samples = threads->pdata[thread_of(view, sample.node)];
    if (with_session_nodes)
      sample.node = g_array_index(view->session->samples, TmSample, i).node;
    g_array_append_val(samples, sample);
  }
  return threads;
}

GPtrArray *tm_samples_by_thread(const TmStackView *view)
{
  return list_samples(view, FALSE);
}

GPtrArray *tm_samples_with_states(const TmStackView *view)
{
  const TmSession *session = view->session;
  GPtrArray *threads = list_samples(view, TRUE);
  if (session->samples->len > 0 || tm_session_stack_states(session) == TM_STACK_STATES_NONE)
    return threads;
  for (guint32 i = 0; i < session->stacks.nodes->len; i++)
    if (view->node_of[i] != TM_NONE && view->weights[i].self > 0)
      g_array_append_vals(threads->pdata[thread_of(view, view->node_of[i])],
                          &(TmSample){session->start, (float)view->weights[i].self, i}, 1);
  return threads;
}

TmMethodList tm_method_list_new(void)
{
  return (TmMethodList){g_hash_table_new(NULL, NULL), g_array_new(FALSE, FALSE, sizeof(guint32))};
}

guint32 tm_method_list_number(TmMethodList *list, guint32 method)
{
  gpointer number = NULL;
  if (g_hash_table_lookup_extended(list->numbers, GUINT_TO_POINTER(method), NULL, &number))
    return GPOINTER_TO_UINT(number);
  g_hash_table_insert(list->numbers, GUINT_TO_POINTER(method),
                      GUINT_TO_POINTER(list->methods->len));
  g_array_append_val(list->methods, method);
  return list->methods->len - 1;
}

void tm_method_list_clear(TmMethodList *list)
{
  g_hash_table_unref(list->numbers);
  g_array_unref(list->methods);
}

guint64 tm_whole_number(double value)
{
  return value > 0 ? (guint64)MIN(round(value), 9e18) : 0;
}

guint64 tm_whole_weight(const TmSession *session, double weight, double per_second)
{
  return tm_whole_number(session->weight_unit == TM_WEIGHT_SECONDS ? weight * per_second : weight);
}

char *tm_export_title(const TmSession *session)
{
  g_autofree char *command = session->command ? g_strjoinv(" ", session->command) : NULL;
  return g_utf8_make_valid(command ? command : session->format ? session->format : "Ruby", -1);
}
