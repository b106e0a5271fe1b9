#include "analysis/latency/columns.h"

#include "analysis/common.h"
#include "core/method-name.h"

static double figure_of(const TmRequestGroup *group, TmLabelColumn column)
{
  const double figures[TM_N_LABEL_COLUMNS] = {
      [TM_LABEL_COLUMN_KIND] = -(double)group->kind,
      [TM_LABEL_COLUMN_COUNT] = tm_request_group_count(group),
      [TM_LABEL_COLUMN_P50] = group->latency.p50,
      [TM_LABEL_COLUMN_P99] = group->latency.p99,
      [TM_LABEL_COLUMN_STATES] = 1 - tm_request_share(&group->all, TM_THREAD_RUNNING),
      [TM_LABEL_COLUMN_TOTAL] = group->latency.total,
      [TM_LABEL_COLUMN_P95] = group->latency.p95,
      [TM_LABEL_COLUMN_MAX] = group->latency.max,
      [TM_LABEL_COLUMN_ALLOCATIONS] = group->all.allocations,
      [TM_LABEL_COLUMN_QUERIES] = group->all.queries,
  };
  return figures[column];
}

char *tm_label_cell(const TmRequestGroup *group, TmLabelColumn column)
{
  if (column == TM_LABEL_COLUMN_NAME)
    return tm_printable_text(group->name);
  if (column == TM_LABEL_COLUMN_KIND)
    return g_strdup(tm_request_kind_title(group->kind));
  if (column == TM_LABEL_COLUMN_STATES && group->all.count > 0)
    return tm_word_shares(group->all.seconds);
  double figure = figure_of(group, column);
  if (isnan(figure))
    return g_strdup("–");
  if (column == TM_LABEL_COLUMN_QUERIES)
    return tm_format_number(figure, figure < 100);
  if (column == TM_LABEL_COLUMN_COUNT || column == TM_LABEL_COLUMN_ALLOCATIONS)
    return tm_format_number(figure, 0);
  return tm_format_value(figure, TM_UNIT_DURATION);
}

typedef struct {
  TmLabelColumn column;
  int sign;
} Order;

static int compare_groups(gconstpointer left, gconstpointer right, gpointer data)
{
  const TmRequestGroup *a = *(TmRequestGroup *const *)left, *b = *(TmRequestGroup *const *)right;
  const Order *order = data;
  if (order->column == TM_LABEL_COLUMN_NAME)
    return order->sign * g_ascii_strcasecmp(a->name, b->name);
  return tm_compare_falling(order->sign * figure_of(a, order->column),
                            order->sign * figure_of(b, order->column));
}

GPtrArray *tm_list_labels(const TmRequestGroups *groups, const char *typed, TmLabelColumn order,
                          gboolean reversed)
{
  g_autofree char *search = tm_search_prepare(typed);
  GPtrArray *listed = g_ptr_array_new();
  for (guint i = 0; i < groups->groups->len; i++) {
    const TmRequestGroup *group = tm_request_group_at(groups, i);
    if (!search || tm_method_is_found(&(TmMethod){(char *)group->name}, search))
      g_ptr_array_add(listed, (gpointer)group);
  }
  g_ptr_array_sort_with_data(listed, compare_groups, &(Order){order, reversed ? -1 : 1});
  return listed;
}

double tm_round_slowest_share(const TmRequestGroup *group)
{
  static const double SHARES[] = {0.01, 0.02, 0.05, 0.1};
  for (guint i = 0; i < G_N_ELEMENTS(SHARES); i++)
    if (tm_count_slowest(group->rows->len, SHARES[i]) >= group->slowest_rows->len)
      return SHARES[i];
  return 0.2;
}
