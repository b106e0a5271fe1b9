#include "analysis/memory/parts.h"

#include "analysis/memory/split.h"
#include "core/hosts.h"

#include <math.h>

/* In seconds: more than lies between a running process's readings. */
#define READING_GAP 1.0

/* A process that has readings. */
typedef struct {
  TmMemoryReadings readings;
  const GArray *leader;
  TmInterval life;
  guint32 host;
} Member;

static GArray *find_members(const TmSession *session, guint32 process, TmInterval *extent)
{
  GArray *members = g_array_new(FALSE, FALSE, sizeof(Member));
  *extent = (TmInterval){INFINITY, -INFINITY};
  guint32 first = process == TM_NONE ? 0 : process;
  for (guint32 i = first; i < session->processes->len && i <= process; i++) {
    Member member = {tm_memory_readings(session, i), .host = tm_session_process(session, i)->host};
    member.leader = tm_memory_readings_leader(&member.readings);
    if (!member.leader)
      continue;
    member.life = (TmInterval){tm_point_at(member.leader, 0)->time,
                               tm_point_at(member.leader, member.leader->len - 1)->time};
    *extent =
        (TmInterval){fmin(extent->start, member.life.start), fmax(extent->end, member.life.end)};
    g_array_append_val(members, member);
  }
  /* Or the sum would fall away at the end, only because each is read at a time of its own. */
  for (guint i = 0; session->recorded && !session->complete && i < members->len; i++) {
    TmInterval *life = &g_array_index(members, Member, i).life;
    if (life->end > extent->end - READING_GAP)
      life->end = extent->end;
  }
  return members;
}

static void add_known(double *sum, double figure)
{
  if (!isnan(figure))
    *sum = isnan(*sum) ? figure : *sum + figure;
}

static void add_parts(TmMemoryParts *sum, const TmMemoryParts *one)
{
  gboolean is_first = isnan(sum->resident);
  for (int part = 0; part < TM_N_MEMORY_PARTS; part++)
    add_known(&sum->parts[part], one->parts[part]);
  add_known(&sum->live_slots, one->live_slots);
  add_known(&sum->free_slots, one->free_slots);
  if (isnan(one->resident))
    return;
  add_known(&sum->resident, one->resident);
  sum->shared = one->shared + (is_first ? 0 : sum->shared);
  sum->unshared = one->unshared + (is_first ? 0 : sum->unshared);
  sum->proportional = one->proportional + (is_first ? 0 : sum->proportional);
}

/* `series` has its times, in order, and no figure yet. */
static void fill_series(GArray *series, const GArray *members)
{
  g_autofree guint *n_running = g_new0(guint, series->len);
  for (guint i = 0; i < members->len; i++) {
    const Member *member = &g_array_index(members, Member, i);
    guint end = tm_count_until(series, member->life.end);
    guint first =
        tm_count_before(series->data, sizeof(TmMemoryParts), series->len, member->life.start);
    for (guint at = first; at < end; at++) {
      TmMemoryParts *sum = &g_array_index(series, TmMemoryParts, at);
      TmMemoryParts one = tm_memory_split(&member->readings, sum->time);
      add_parts(sum, &one);
      n_running[at]++;
    }
  }
  /* The last to be left shares nothing, whatever its latest probe found. */
  for (guint at = 0; members->len > 1 && at < series->len; at++) {
    TmMemoryParts *sum = &g_array_index(series, TmMemoryParts, at);
    if (n_running[at] == 1 && !isnan(sum->shared)) {
      sum->shared = 0;
      sum->unshared = sum->proportional = sum->resident;
    }
  }
}

static GArray *new_series(void)
{
  return g_array_new(FALSE, FALSE, sizeof(TmMemoryParts));
}

static void add_time(GArray *series, double time)
{
  TmMemoryParts parts = tm_memory_parts_unknown(time);
  g_array_append_val(series, parts);
}

TmMemoryParts tm_memory_parts_at(const TmSession *session, guint32 process, double time)
{
  TmInterval extent;
  g_autoptr(GArray) members = find_members(session, process, &extent);
  if (members->len == 0)
    return tm_memory_parts_unknown(time);
  g_autoptr(GArray) series = new_series();
  add_time(series, CLAMP(time, extent.start, extent.end));
  fill_series(series, members);
  return g_array_index(series, TmMemoryParts, 0);
}

static int compare_times(gconstpointer a, gconstpointer b)
{
  double first = ((const TmMemoryParts *)a)->time, second = ((const TmMemoryParts *)b)->time;
  return (first > second) - (first < second);
}

/* FALSE if there are too many. */
static gboolean add_reading_times(GArray *series, const GArray *members, TmInterval times,
                                  guint max_points)
{
  for (guint i = 0; i < members->len; i++) {
    const GArray *points = g_array_index(members, Member, i).leader;
    guint end = tm_count_until(points, times.end);
    for (guint at = tm_count_before(points->data, sizeof(TmPoint), points->len, times.start);
         at < end; at++) {
      if (series->len == max_points)
        return FALSE;
      add_time(series, tm_point_at(points, at)->time);
    }
  }
  g_array_sort(series, compare_times);
  return TRUE;
}

/* Points on both sides of each host's first and last reading, so that no line bridges the time
 * between two hosts, and a brief one is not missed. A host's members are adjacent. */
static void add_edges_of_hosts(GArray *series, const GArray *members, TmInterval times)
{
  TmInterval own = {INFINITY, -INFINITY};
  for (guint i = 0; i < members->len; i++) {
    const Member *member = &g_array_index(members, Member, i);
    own = (TmInterval){fmin(own.start, member->life.start), fmax(own.end, member->life.end)};
    if (i + 1 < members->len && member[1].host == member->host)
      continue;
    double edges[] = {nextafter(own.start, -INFINITY), own.start, own.end,
                      nextafter(own.end, INFINITY)};
    for (gsize at = 0; at < G_N_ELEMENTS(edges); at++)
      if (edges[at] >= times.start && edges[at] <= times.end)
        add_time(series, edges[at]);
    own = (TmInterval){INFINITY, -INFINITY};
  }
  g_array_sort(series, compare_times);
}

GArray *tm_memory_parts_series(const TmSession *session, guint32 process, TmInterval times,
                               guint max_points)
{
  TmInterval extent;
  g_autoptr(GArray) members = find_members(session, process, &extent);
  GArray *series = new_series();
  if (!add_reading_times(series, members, times, max_points)) {
    double start = fmax(times.start, extent.start), end = fmin(times.end, extent.end);
    g_array_set_size(series, 0);
    for (guint i = 1; i <= max_points; i++)
      add_time(series, i == max_points
                           ? end
                           : fmin(start + (end - start) * (i - 1) / (max_points - 1), end));
  }
  if (process == TM_NONE && tm_session_is_merged(session))
    add_edges_of_hosts(series, members,
                       (TmInterval){fmax(times.start, extent.start), fmin(times.end, extent.end)});
  fill_series(series, members);
  return series;
}

GArray *tm_memory_parts_measured(const TmSession *session, guint32 process)
{
  TmMemoryReadings readings = tm_memory_readings(session, process);
  GArray *series = new_series();
  for (guint i = 0; readings.malloc_used && i < readings.malloc_used->len; i++) {
    TmMemoryParts parts = tm_memory_split(&readings, tm_point_at(readings.malloc_used, i)->time);
    if (!isnan(parts.parts[TM_PART_MALLOC_USED]))
      g_array_append_val(series, parts);
  }
  return series;
}

double tm_memory_parts_heap(const TmMemoryParts *parts)
{
  double heap = NAN;
  for (int part = TM_PART_USED_SLOTS; part <= TM_PART_SLOTS; part++)
    add_known(&heap, parts->parts[part]);
  return heap;
}
