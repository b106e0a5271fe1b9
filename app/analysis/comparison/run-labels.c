#include "analysis/comparison/run-labels.h"

#include "analysis/common.h"

#include <glib/gi18n.h>

/* A label's first requests load code and fill caches, which would swamp a mean. */
#define WARM_UP_SHARE 0.1
#define MIN_REQUESTS_FOR_WARM_UP 5

const char *const TM_LABEL_FIGURE_IDS[] = {
    "queries", "allocations", "running_time", "latency_p50", "latency_p95", "latency_p99", NULL};
G_STATIC_ASSERT(G_N_ELEMENTS(TM_LABEL_FIGURE_IDS) == TM_N_LABEL_FIGURES + 1);

const char *tm_label_figure_title(TmLabelFigure figure)
{
  static const char *const titles[TM_N_LABEL_FIGURES] = {N_("Queries per request"),
                                                         N_("Allocations per request"),
                                                         N_("Running time per request"),
                                                         N_("Latency p50"),
                                                         N_("Latency p95"),
                                                         N_("Latency p99")};
  return _(titles[figure]);
}

static double cost_of(const TmRequestSlice *request, TmLabelFigure figure)
{
  if (figure == TM_LABEL_QUERIES)
    return isnan(request->query_time) ? NAN : request->n_queries;
  if (figure == TM_LABEL_ALLOCATIONS)
    return request->allocations;
  return request->times.seconds[TM_THREAD_RUNNING];
}

/* `rows` are in the order of time. */
static TmEstimate estimate_mean(const TmSession *session, const GArray *rows, TmLabelFigure figure)
{
  guint first =
      rows->len < MIN_REQUESTS_FOR_WARM_UP ? 0 : (guint)ceil(rows->len * WARM_UP_SHARE - 1e-9);
  guint count = 0;
  double mean = 0, squares = 0;
  for (guint i = first; i < rows->len; i++) {
    double cost = cost_of(tm_request_at(session, tm_row_at(rows, i)), figure);
    if (isnan(cost))
      continue;
    double step = cost - mean;
    mean += step / ++count;
    squares += step * (cost - mean);
  }
  return (TmEstimate){count ? mean : NAN, count > 1 ? sqrt(squares / (count - 1) / count) : 0,
                      count};
}

/* `rank` counts from the fastest. */
static double latency_at(const TmSession *session, const TmRequestGroup *group, guint rank)
{
  return tm_request_latency(
      tm_request_at(session, tm_row_at(group->rows, group->rows->len - 1 - rank)));
}

/* The error is from the values two deviations of rank away. Above a high percentile lie only a
 * few outliers, which say nothing about it. */
static TmEstimate estimate_percentile(const TmSession *session, const TmRequestGroup *group,
                                      double share)
{
  guint count = group->rows->len;
  if (count == 0)
    return (TmEstimate){NAN};
  guint rank = (guint)ceil(count * share - 1e-9) - 1;
  guint reach = (guint)ceil(2 * sqrt(count * share * (1 - share)));
  double value = latency_at(session, group, rank);
  double low = latency_at(session, group, rank - MIN(reach, rank));
  double high =
      share > 0.5 || rank + reach >= count - 1 ? value : latency_at(session, group, rank + reach);
  double factor = low > 0 ? fmax(value / low, high / value) : 1;
  return (TmEstimate){value, value * log(factor) / 2, count};
}

static gint compare_rows(gconstpointer a, gconstpointer b)
{
  guint32 left = *(const guint32 *)a, right = *(const guint32 *)b;
  return (left > right) - (left < right);
}

static TmRunLabel *measure_label(const TmSession *session, const TmRequestGroup *group)
{
  TmRunLabel *label = g_new(TmRunLabel, 1);
  *label = (TmRunLabel){g_strdup(group->name), group->label, group->kind,
                        tm_request_group_count(group), .mean = group->all};
  g_autoptr(GArray) rows = g_array_copy(group->rows);
  g_array_sort(rows, compare_rows);
  for (TmLabelFigure figure = 0; figure < TM_LABEL_LATENCY_P50; figure++)
    label->figures[figure] = estimate_mean(session, rows, figure);
  if (isnan(group->all.seconds[TM_THREAD_RUNNING]))
    label->figures[TM_LABEL_RUNNING_TIME].value = NAN;
  label->figures[TM_LABEL_LATENCY_P50] = estimate_percentile(session, group, 0.5);
  label->figures[TM_LABEL_LATENCY_P95] = estimate_percentile(session, group, 0.95);
  label->figures[TM_LABEL_LATENCY_P99] = estimate_percentile(session, group, 0.99);
  return label;
}

static void free_label(gpointer label)
{
  g_free(((TmRunLabel *)label)->label);
  g_free(label);
}

GHashTable *tm_run_labels_measure(TmSession *session, const TmScope *scope, const char *only,
                                  TmProgress *progress, GError **error)
{
  g_autoptr(TmRequestGroups) groups = tm_request_groups_new(session, scope, progress, error);
  if (!groups)
    return NULL;
  GHashTable *labels = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_label);
  for (guint i = 0; i < groups->groups->len; i++) {
    const TmRequestGroup *group = tm_request_group_at(groups, i);
    const TmRunLabel *other = g_hash_table_lookup(labels, group->name);
    /* A Collect on an action makes a second group of the same name, which the endpoint's includes.
     */
    if ((only && !g_str_equal(only, group->name)) || (other && other->kind <= group->kind))
      continue;
    TmRunLabel *label = measure_label(session, group);
    g_hash_table_replace(labels, label->label, label);
  }
  return labels;
}
