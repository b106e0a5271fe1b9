#include "analysis/latency/cause.h"

#include "analysis/common.h"

#include <stdlib.h>

#define MIN_SLOWEST 10
#define MIN_MEDIAN 10
/* A tail's mean is this many times the median. */
#define TAIL_FACTOR 1.5
/* Spikes too few to move that mean are a tail too, if each is this much slower. */
#define MIN_SPIKES 2
#define SPIKE_FACTOR 1.4
#define MIN_SPIKE 0.02
/* Loading even one small file makes more objects than this. */
#define MIN_WARM_UP_OBJECTS 500

typedef struct {
  double latency;
  guint32 row;
} Ranked;

static int compare_ranked(const void *a, const void *b)
{
  const Ranked *left = a, *right = b;
  if (left->latency != right->latency)
    return left->latency < right->latency ? 1 : -1;
  return (left->row > right->row) - (left->row < right->row);
}

static double latency_at(const TmSession *session, const GArray *rows, guint index)
{
  return tm_request_latency(tm_request_at(session, tm_row_at(rows, index)));
}

static void sort_slowest_first(const TmSession *session, GArray *rows)
{
  g_autofree Ranked *ranked = g_new(Ranked, rows->len + 1);
  for (guint i = 0; i < rows->len; i++)
    ranked[i] = (Ranked){latency_at(session, rows, i), tm_row_at(rows, i)};
  qsort(ranked, rows->len, sizeof *ranked, compare_ranked);
  for (guint i = 0; i < rows->len; i++)
    g_array_index(rows, guint32, i) = ranked[i].row;
}

static TmDistribution distribute(const TmSession *session, const GArray *rows)
{
  g_autofree double *latencies = g_new(double, rows->len + 1);
  for (guint i = 0; i < rows->len; i++)
    latencies[i] = latency_at(session, rows, i);
  return tm_distribution_of(latencies, rows->len);
}

static TmRequestMean mean_of(const TmRequestGroups *groups, const TmRequestGroup *group,
                             const GArray *rows)
{
  return tm_request_mean(groups->session, groups->stops, group->detail, (guint32 *)rows->data,
                         rows->len);
}

static gboolean was_joined_late(const TmSession *session, guint32 row)
{
  const TmThread *thread = tm_session_thread(session, tm_request_at(session, row)->slice.thread);
  return tm_session_process(session, thread->process)->joined_late;
}

/* Slow first requests count as warm-up if they also make more objects, as loading code does. */
static GArray *select_warm_up(const TmRequestGroups *groups, const TmRequestGroup *group,
                              const GArray *firsts)
{
  const TmSession *session = groups->session;
  GArray *rows = g_array_new(FALSE, FALSE, sizeof(guint32));
  if (group->rows->len < TM_MIN_FOR_TAIL)
    return rows;
  for (guint i = 0; i < firsts->len; i++)
    if (latency_at(session, firsts, i) >= TAIL_FACTOR * group->latency.p50 &&
        !was_joined_late(session, tm_row_at(firsts, i)))
      g_array_append_val(rows, g_array_index(firsts, guint32, i));
  double usual = group->all.allocations;
  double extra = (mean_of(groups, group, rows).allocations - usual) * rows->len;
  if (!(extra >= fmax(MIN_WARM_UP_OBJECTS, usual / 10)) || firsts->len > group->rows->len / 2)
    g_array_set_size(rows, 0);
  sort_slowest_first(session, rows);
  return rows;
}

static GArray *copy_rows(const GArray *rows, guint first, guint count)
{
  GArray *copy = g_array_sized_new(FALSE, FALSE, sizeof(guint32), count);
  return count ? g_array_append_vals(copy, &g_array_index(rows, guint32, first), count) : copy;
}

GArray *tm_request_group_warm_rows(const TmRequestGroup *group)
{
  GArray *warm = g_array_sized_new(FALSE, FALSE, sizeof(guint32), group->rows->len);
  const GArray *cold = group->warm_up_rows;
  for (guint i = 0, next = 0; i < group->rows->len; i++) {
    if (next < cold->len && tm_row_at(cold, next) == tm_row_at(group->rows, i))
      next++;
    else
      g_array_append_val(warm, g_array_index(group->rows, guint32, i));
  }
  return warm;
}

static void choose_sets(TmRequestGroup *group)
{
  g_autoptr(GArray) warm = tm_request_group_warm_rows(group);
  guint count = warm->len;
  guint n_slowest = MIN(MAX(MIN_SLOWEST, (count + 99) / 100), (count + 4) / 5);
  guint n_median = MAX((count + 4) / 5, MIN(MIN_MEDIAN, count / 3));
  group->slowest_rows = copy_rows(warm, 0, n_slowest);
  group->median_rows = copy_rows(warm, (count - n_median + 1) / 2, n_median);
}

static gboolean has_tail(const TmSession *session, const TmRequestGroup *group)
{
  double median = group->median.latency;
  if (group->rows->len < TM_MIN_FOR_TAIL)
    return FALSE;
  if (group->slowest.latency > TAIL_FACTOR * median)
    return TRUE;
  return group->slowest_rows->len >= MIN_SPIKES &&
         latency_at(session, group->slowest_rows, MIN_SPIKES - 1) >=
             fmax(SPIKE_FACTOR * median, median + MIN_SPIKE);
}

static void choose_cause(TmRequestGroup *group)
{
  double most = 0, all = 0;
  for (TmThreadState state = 0; state < TM_N_THREAD_STATES; state++) {
    double excess =
        tm_request_group_excess(group, group->slowest.seconds[state], group->median.seconds[state]);
    all += fmax(excess, 0);
    if (excess > most) {
      most = excess;
      group->cause = state;
    }
  }
  group->explained = tm_ratio(most, all);
}

void tm_request_group_measure(TmRequestGroup *group, const TmRequestGroups *groups,
                              const GArray *firsts)
{
  const TmSession *session = groups->session;
  group->detail = tm_requests_detail(session, group->rows);
  group->all = mean_of(groups, group, group->rows);
  group->latency = distribute(session, group->rows);
  sort_slowest_first(session, group->rows);
  group->warm_up_rows = select_warm_up(groups, group, firsts);
  choose_sets(group);
  group->warm_up = mean_of(groups, group, group->warm_up_rows);
  group->slowest = mean_of(groups, group, group->slowest_rows);
  group->median = mean_of(groups, group, group->median_rows);
  group->has_tail = has_tail(session, group);
  choose_cause(group);
}
