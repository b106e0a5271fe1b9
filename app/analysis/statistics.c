#include "analysis/statistics.h"

#include "analysis/common.h"

const double TM_WINDOW_WIDTHS[TM_N_WINDOWS] = {0.01, 0.1, 1};

static TmProcessStatistics *process_at(const TmStatistics *statistics, guint index)
{
  return &g_array_index(statistics->processes, TmProcessStatistics, index);
}

static double field_of(const TmStatistics *statistics, guint32 row, TmGcField field)
{
  return tm_gc_table_get(&statistics->session->gcs, row, field);
}

static gboolean is_of_kind(const TmStatistics *statistics, guint32 row, TmKind kind)
{
  return kind == TM_KIND_ALL ||
         statistics->session->gcs.rows[row].major == (kind == TM_KIND_MAJOR ? TM_YES : TM_NO);
}

/* Only CPU time can be a share of a CPU clock. */
static TmGcField clock_field(const TmStatistics *statistics)
{
  return statistics->session->clock == TM_CLOCK_CPU ? TM_GC_CPU : statistics->cost;
}

static void extend_trend(TmTrend *trend, double value)
{
  if (isnan(value))
    return;
  if (trend->count++ == 0)
    trend->first = value;
  trend->last = value;
  trend->max = fmax(trend->max, value);
}

static void measure_run(const TmStatistics *statistics, TmProcessStatistics *figures)
{
  const TmProcess *process = tm_session_process(statistics->session, figures->process);
  if (!isnan(process->start) && !isnan(process->end)) {
    figures->run = (TmInterval){MAX(process->start, statistics->scope.from),
                                MIN(process->end, statistics->scope.to)};
    figures->run_time = MAX(figures->run.end - figures->run.start, 0);
  } else if (figures->rows->len > 0) {
    guint32 last = tm_row_at(figures->rows, figures->rows->len - 1);
    double last_start = field_of(statistics, last, TM_GC_START);
    figures->run.start = field_of(statistics, tm_row_at(figures->rows, 0), TM_GC_START);
    figures->run.end = last_start + field_of(statistics, last, clock_field(statistics));
    if (last_start > figures->run.start && statistics->session->clock != TM_CLOCK_ORDER)
      figures->run_time = figures->run.end - figures->run.start;
  }
}

static void measure_memory(const TmStatistics *statistics, TmProcessStatistics *process)
{
  process->live_slots = process->live_bytes = process->rss = (TmTrend){0, NAN, NAN, NAN};
  for (guint i = 0; i < process->rows->len; i++) {
    guint32 row = tm_row_at(process->rows, i);
    extend_trend(&process->rss, field_of(statistics, row, TM_GC_RSS));
    if (is_of_kind(statistics, row, TM_KIND_MAJOR) &&
        !statistics->session->gcs.rows[row].unfinished) {
      extend_trend(&process->live_slots, field_of(statistics, row, TM_GC_HEAP_LIVE_SLOTS));
      extend_trend(&process->live_bytes, field_of(statistics, row, TM_GC_HEAP_USED_BYTES));
    }
  }
}

/* NAN if there are such GCs, and none has the field. */
static double add_up(const TmStatistics *statistics, const GArray *rows, TmKind kind,
                     TmGcField field)
{
  double total = 0;
  guint n_known = 0;
  guint n_rows = 0;
  for (guint i = 0; i < rows->len; i++) {
    if (!is_of_kind(statistics, tm_row_at(rows, i), kind))
      continue;
    double value = field_of(statistics, tm_row_at(rows, i), field);
    n_rows++;
    n_known += !isnan(value);
    total += isnan(value) ? 0 : value;
  }
  return n_rows > 0 && n_known == 0 ? NAN : total;
}

static void clear_process(gpointer process)
{
  g_array_unref(((TmProcessStatistics *)process)->rows);
}

static void measure_processes(TmStatistics *statistics)
{
  const TmSession *session = statistics->session;
  statistics->processes = g_array_new(FALSE, FALSE, sizeof(TmProcessStatistics));
  g_array_set_clear_func(statistics->processes, clear_process);
  guint32 only = statistics->scope.process;
  for (guint32 i = 0; i < session->processes->len; i++) {
    if (only != TM_NONE && only != i)
      continue;
    TmProcessStatistics process = {i, g_array_new(FALSE, FALSE, sizeof(guint32)), {NAN, NAN}, NAN};
    g_array_append_val(statistics->processes, process);
  }
  for (guint i = 0; i < statistics->rows->len; i++) {
    guint32 row = tm_row_at(statistics->rows, i);
    guint index = only == TM_NONE ? session->gcs.rows[row].process : 0;
    g_array_append_val(process_at(statistics, index)->rows, row);
  }
  statistics->run_time = NAN;
  for (guint i = 0; i < statistics->processes->len; i++) {
    TmProcessStatistics *process = process_at(statistics, i);
    process->cost = add_up(statistics, process->rows, TM_KIND_ALL, statistics->cost);
    measure_run(statistics, process);
    measure_memory(statistics, process);
    if (process->run_time > 0)
      statistics->run_time = fmax(statistics->run_time, 0) + process->run_time;
  }
}

static TmDistribution measure_intervals(const TmStatistics *statistics, TmKind kind)
{
  g_autofree double *intervals = g_new(double, statistics->rows->len);
  gsize count = 0;
  for (guint p = 0; p < statistics->processes->len; p++) {
    const GArray *rows = process_at(statistics, p)->rows;
    double previous = NAN;
    for (guint i = 0; i < rows->len; i++) {
      if (!is_of_kind(statistics, tm_row_at(rows, i), kind))
        continue;
      double start = field_of(statistics, tm_row_at(rows, i), TM_GC_START);
      intervals[count++] = start - previous;
      previous = start;
    }
  }
  return tm_distribution_of(intervals, statistics->session->clock == TM_CLOCK_ORDER ? 0 : count);
}

static void measure_gcs(const TmStatistics *statistics, const GArray *rows, TmKindStatistics *kind)
{
  g_autofree double *costs = g_new(double, rows->len);
  for (guint i = 0; i < rows->len; i++)
    costs[i] = field_of(statistics, tm_row_at(rows, i), statistics->cost);
  tm_histogram_add(&kind->cost_histogram, costs, rows->len, 1);
  kind->costs = tm_distribution_of(costs, rows->len);
}

static void measure_stalls(const TmStops *stops, TmKindStatistics *kind)
{
  g_autoptr(GArray) lengths = g_array_new(FALSE, FALSE, sizeof(double));
  for (guint p = 0; p < stops->processes->len; p++) {
    const GArray *of_process = stops->processes->pdata[p];
    for (guint i = 0; i < of_process->len; i++) {
      const TmStop *stop = &g_array_index(of_process, TmStop, i);
      double length = stop->end - stop->start;
      g_array_append_val(lengths, length);
    }
  }
  tm_histogram_add(&kind->stall_histogram, (double *)lengths->data, lengths->len, 1);
  kind->stalls = tm_distribution_of((double *)lengths->data, lengths->len);
}

static void measure_windows(const TmStatistics *statistics, const TmStops *stops,
                            TmKindStatistics *kind)
{
  for (guint w = 0; w < TM_N_WINDOWS; w++) {
    kind->windows[w] = (TmWorstWindow){NAN, NAN};
    for (guint p = 0; statistics->has_stalls && p < statistics->processes->len; p++) {
      const TmProcessStatistics *process = process_at(statistics, p);
      TmWorstWindow window =
          tm_stops_worst_window(stops, process->process, process->run, TM_WINDOW_WIDTHS[w]);
      if (tm_compare_falling(window.share, kind->windows[w].share) < 0)
        kind->windows[w] = window;
    }
    /* Where one process lasts that long, a briefer one may still hold the worst. */
    for (guint p = 0; !isnan(kind->windows[w].share) && p < statistics->processes->len; p++) {
      const TmProcessStatistics *process = process_at(statistics, p);
      TmInterval run = process->run;
      if (!(run.end - run.start < TM_WINDOW_WIDTHS[w]))
        continue;
      double share =
          tm_stops_overlap(stops, process->process, run.start, run.end) / TM_WINDOW_WIDTHS[w];
      if (share > kind->windows[w].share)
        kind->windows[w] = (TmWorstWindow){share, run.start};
    }
  }
}

/* More than the whole means that the source's timestamps are too coarse to tell. */
static double share_of_run(double cost, double run_time)
{
  double share = tm_ratio(cost, run_time);
  return share <= 1.000001 ? MIN(share, 1) : NAN;
}

static double measure_run_share(TmStatistics *statistics, const TmStops *stops, TmKind kind)
{
  double total = 0;
  for (guint p = 0; p < statistics->processes->len; p++) {
    TmProcessStatistics *process = process_at(statistics, p);
    if (!(process->run_time > 0))
      continue;
    double cost =
        statistics->has_stalls
            ? tm_stops_overlap(stops, process->process, process->run.start, process->run.end)
            : add_up(statistics, process->rows, kind, clock_field(statistics));
    if (kind == TM_KIND_ALL)
      process->run_cost = cost;
    total += cost;
  }
  return share_of_run(total, statistics->run_time);
}

static void measure_kind(TmStatistics *statistics, TmKind kind)
{
  g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(guint32));
  for (guint i = 0; i < statistics->rows->len; i++)
    if (is_of_kind(statistics, tm_row_at(statistics->rows, i), kind))
      g_array_append_val(rows, g_array_index(statistics->rows, guint32, i));
  g_autoptr(TmStops) stops = tm_stops_new(statistics->session, rows);

  TmKindStatistics *figures = &statistics->kinds[kind];
  figures->count = rows->len;
  figures->run_share = measure_run_share(statistics, stops, kind);
  figures->intervals = measure_intervals(statistics, kind);
  measure_gcs(statistics, rows, figures);
  measure_stalls(stops, figures);
  measure_windows(statistics, stops, figures);
}

static gint compare_causes(gconstpointer a, gconstpointer b)
{
  return tm_compare_falling(((const TmCause *)a)->cost, ((const TmCause *)b)->cost);
}

static void measure_causes(TmStatistics *statistics)
{
  GArray *causes = statistics->causes = g_array_new(FALSE, FALSE, sizeof(TmCause));
  g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL); /* index + 1 */
  for (guint i = 0; i < statistics->rows->len; i++) {
    guint32 row = tm_row_at(statistics->rows, i);
    const TmGc *gc = &statistics->session->gcs.rows[row];
    gpointer key = GUINT_TO_POINTER(((guint)gc->gc_by << 17) | (gc->major_by << 2) | gc->major);
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, key));
    if (place == 0) {
      g_array_append_vals(causes, (&(TmCause){gc->major, gc->gc_by, gc->major_by, 0, NAN}), 1);
      place = causes->len;
      g_hash_table_insert(places, key, GUINT_TO_POINTER(place));
    }
    TmCause *cause = &g_array_index(causes, TmCause, place - 1);
    double cost = field_of(statistics, row, statistics->cost);
    cause->count++;
    if (!isnan(cost))
      cause->cost = fmax(cause->cost, 0) + cost;
  }
  g_array_sort(causes, compare_causes);
}

typedef struct {
  double allocated, seconds;
  double promoted, minor_allocated, minor_seconds;
} Flow;

static void add_interval(const TmStatistics *statistics, guint32 previous, guint32 row, Flow *flow)
{
  double seconds =
      field_of(statistics, row, TM_GC_START) - field_of(statistics, previous, TM_GC_START);
  double allocated = field_of(statistics, row, TM_GC_ALLOCATIONS);
  double promoted = field_of(statistics, row, TM_GC_OLD_OBJECTS) -
                    field_of(statistics, previous, TM_GC_OLD_OBJECTS);
  if (!isnan(allocated)) {
    flow->allocated += allocated;
    flow->seconds += seconds;
  }
  if (!isnan(promoted) && is_of_kind(statistics, row, TM_KIND_MINOR)) {
    flow->promoted += MAX(promoted, 0);
    flow->minor_allocated += allocated;
    flow->minor_seconds += seconds;
  }
}

/* An interval begins at the process's previous GC, whether that is in the scope or not. */
static void measure_rates(TmStatistics *statistics)
{
  const TmSession *session = statistics->session;
  g_autofree guint32 *after_previous = g_new0(guint32, session->processes->len + 1);
  Flow flow = {0};
  for (guint32 row = 0, next = 0; next < statistics->rows->len; row++) {
    guint32 *after = &after_previous[session->gcs.rows[row].process];
    if (row == tm_row_at(statistics->rows, next)) {
      next++;
      if (*after > 0 && session->clock != TM_CLOCK_ORDER)
        add_interval(statistics, *after - 1, row, &flow);
    }
    *after = row + 1;
  }
  statistics->allocation_rate = tm_ratio(flow.allocated, flow.seconds);
  statistics->promotion_rate = tm_ratio(flow.promoted, flow.minor_seconds);
  statistics->promoted_share = tm_ratio(flow.promoted, flow.minor_allocated);
}

static gint compare_processes(gconstpointer a, gconstpointer b)
{
  return tm_compare_falling(((const TmProcessStatistics *)a)->cost,
                            ((const TmProcessStatistics *)b)->cost);
}

TmStatistics *tm_statistics_new(const TmSession *session, const TmScope *scope)
{
  TmStatistics *statistics = g_new0(TmStatistics, 1);
  statistics->session = session;
  statistics->scope = *scope;
  statistics->rows = tm_scope_select(scope, session);
  statistics->left_out = tm_count_left_out(session, scope, statistics->rows);
  statistics->cost = tm_session_cost_field(session);
  statistics->has_stalls = session->recorded || session->stalls->len > 0;
  statistics->n_kinds = isnan(tm_count_majors(session, statistics->rows)) ? 1 : TM_N_KINDS;
  measure_processes(statistics);
  for (guint kind = 0; kind < statistics->n_kinds; kind++)
    measure_kind(statistics, kind);
  measure_causes(statistics);
  measure_rates(statistics);
  g_array_sort(statistics->processes, compare_processes);
  return statistics;
}

void tm_statistics_free(TmStatistics *statistics)
{
  g_array_unref(statistics->rows);
  g_array_unref(statistics->causes);
  g_array_unref(statistics->processes);
  g_free(statistics);
}

const TmProcessStatistics *tm_statistics_busiest(const TmStatistics *statistics)
{
  return statistics->processes->len > 0 ? process_at(statistics, 0) : NULL;
}

double tm_process_run_share(const TmProcessStatistics *process)
{
  return share_of_run(process->run_cost, process->run_time);
}
