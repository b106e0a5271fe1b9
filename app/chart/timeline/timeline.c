#include "chart/timeline/timeline.h"

#include "analysis/gc-gaps.h"
#include "analysis/gc-wording.h"
#include "chart/timeline/track.h"

#include <glib/gi18n.h>

#define MIN_SECONDS_IN_VIEW 2e-5
#define MIN_GCS_IN_VIEW 3
#define NEIGHBOURS_IN_VIEW 10

/* Lanes draw no stacked bar, but its height still says which GC is the longest. */
static void choose_plotted(TmTimeline *timeline)
{
  const TmSeriesMap *map = &timeline->map;
  TmPlotted *plotted = &timeline->plotted;
  plotted->rows = timeline->session->gcs.rows;
  plotted->starts = timeline->session->gcs.columns[TM_GC_START];
  for (int series = 0; series < TM_N_FIGURES; series++) {
    if (!tm_timeline_shows(timeline, series) || !map->values[series])
      continue;
    plotted->values[series] = map->values[series];
    if (map->in_lanes || (series >= TM_N_PHASES && series != (int)map->bar))
      plotted->tracked |= TM_SERIES_BIT(series);
  }
  if (map->bar != TM_N_SERIES)
    plotted->bar = (map->in_lanes ? map->values : plotted->values)[map->bar];
  if (plotted->values[TM_SERIES_WALL] && tm_wall_can_be_short(timeline->session))
    plotted->marks = map->values[TM_SERIES_MARK];
}

static gboolean is_of_process(const TmScope *scope, const TmGc *gc)
{
  return scope->process == TM_NONE || scope->process == gc->process;
}

static gboolean is_hidden(const TmScope *scope, const TmGc *gc)
{
  return is_of_process(scope, gc) && !gc->collected && !scope->all_collections;
}

static gboolean is_shown(const TmScope *scope, const TmGc *gc)
{
  return is_of_process(scope, gc) && !is_hidden(scope, gc);
}

static gboolean can_extend(const TmTimeline *timeline, const TmTimeline *older)
{
  return older && timeline->changes.n_kept > 0 && older->shown == timeline->shown &&
         older->plotted.tracked == timeline->plotted.tracked &&
         older->map.in_lanes == timeline->map.in_lanes &&
         older->scope.process == timeline->scope.process &&
         older->scope.all_collections == timeline->scope.all_collections &&
         tm_timeline_is_split(older) == tm_timeline_is_split(timeline);
}

/* The GC numbers, if they rise along the chart. Rows that arrive late never mend their order. */
static const double *find_numbers(const TmTimeline *timeline, const TmTimeline *older)
{
  const TmGcTable *gcs = &timeline->session->gcs;
  const double *numbers = older && !older->numbers ? NULL : gcs->columns[TM_GC_NUMBER];
  guint32 n_kept = older ? timeline->changes.n_kept : 0;
  guint32 n_before = older ? tm_gc_index_find(&older->index, NULL, 0, tm_row_x(NULL, n_kept)) : 0;
  double last =
      numbers && n_before > 0 ? numbers[tm_gc_index_row(&older->index, n_before - 1)] : -INFINITY;
  for (guint32 row = n_kept; numbers && row < gcs->length; row++) {
    if (!is_shown(&timeline->scope, &gcs->rows[row]))
      continue;
    if (!(numbers[row] > last))
      return NULL;
    last = numbers[row];
  }
  return numbers;
}

static TmGcIndex *process_index(const TmTimeline *timeline, guint32 process)
{
  return timeline && process < timeline->n_process_indexes ? &timeline->process_indexes[process]
                                                           : NULL;
}

static void take_over_indexes(TmTimeline *timeline, const TmTimeline *older, guint32 n_kept)
{
  const TmSession *session = timeline->session;
  timeline->n_process_indexes = tm_timeline_is_split(timeline) ? session->processes->len : 0;
  timeline->process_indexes = g_new(TmGcIndex, timeline->n_process_indexes);
  tm_gc_index_init(&timeline->index, &timeline->plotted, older ? &older->index : NULL, n_kept);
  for (guint i = 0; i < timeline->n_process_indexes; i++)
    tm_gc_index_init(process_index(timeline, i), &timeline->plotted, process_index(older, i),
                     n_kept);
  if (!older)
    return;

  timeline->n_hidden = older->n_hidden;
  for (guint32 row = n_kept; row < older->session->gcs.length; row++)
    timeline->n_hidden -= is_hidden(&older->scope, &older->session->gcs.rows[row]);
  for (guint i = 0; i < timeline->changes.changed->len; i++) {
    guint32 row = g_array_index(timeline->changes.changed, guint32, i);
    TmGcIndex *own = process_index(timeline, session->gcs.rows[row].process);
    tm_gc_index_reread(&timeline->index, row);
    if (own)
      tm_gc_index_reread(own, row);
  }
}

static void index_gcs(TmTimeline *timeline, const TmTimeline *older)
{
  const TmGcTable *gcs = &timeline->session->gcs;
  older = can_extend(timeline, older) ? older : NULL;
  timeline->numbers = timeline->plotted.numbers = find_numbers(timeline, older);
  older = older && !older->numbers == !timeline->numbers ? older : NULL;
  guint32 n_kept = older ? timeline->changes.n_kept : 0;
  take_over_indexes(timeline, older, n_kept);

  for (guint32 row = n_kept; row < gcs->length; row++) {
    timeline->n_hidden += is_hidden(&timeline->scope, &gcs->rows[row]);
    if (!is_shown(&timeline->scope, &gcs->rows[row]))
      continue;
    TmGcIndex *own = process_index(timeline, gcs->rows[row].process);
    tm_gc_index_append(&timeline->index, row);
    if (own)
      tm_gc_index_append(own, row);
  }
}

static void add_lanes(TmTimeline *timeline)
{
  guint32 process = timeline->scope.process;
  TmLane only = {process < timeline->session->processes->len ? process : 0, &timeline->index};
  timeline->lanes = g_array_new(FALSE, FALSE, sizeof(TmLane));
  if (!tm_timeline_is_split(timeline))
    g_array_append_val(timeline->lanes, only);
  for (int empty = FALSE; empty <= TRUE; empty++)
    for (guint i = 0; i < timeline->n_process_indexes; i++) {
      TmLane lane = {i, process_index(timeline, i)};
      if ((lane.index->length == 0) == empty)
        g_array_append_val(timeline->lanes, lane);
    }
}

static void find_unrecorded(TmTimeline *timeline, const TmTimeline *older)
{
  const TmSession *session = timeline->session;
  gboolean is_shaded = tm_timeline_shows(timeline, TM_SERIES_UNRECORDED);
  older = older && older->bands ? older : NULL;
  if (session->recorded && session->settings &&
      (is_shaded || tm_timeline_shows(timeline, TM_SERIES_STATE)))
    timeline->bands =
        tm_state_bands_new(session, older ? older->session : NULL, older ? older->bands : NULL);
  g_autoptr(GArray) gaps = tm_gc_gaps_find(session);
  timeline->gaps = tm_gc_gaps_unite(gaps, timeline->scope.process);
}

static char *make_day_title(const TmSession *session)
{
  g_autofree char *origin = tm_format_moment(session->started_at, 0);
  return g_strdup_printf(_("Time of day, by each host’s own clock (0 s is %s)"), origin);
}

TmTimeline *tm_timeline_new(TmSession *session, const TmScope *scope, TmLayout layout,
                            TmSeriesSet flipped, const TmTimeline *older)
{
  TmTimeline *timeline = g_atomic_rc_box_new0(TmTimeline);
  timeline->session = tm_session_ref(session);
  timeline->scope = *scope;
  timeline->map = tm_series_map(session, layout);
  timeline->shown = (timeline->map.usual ^ flipped) & timeline->map.available;
  tm_gc_changes_init(&timeline->changes, session, older ? older->session : NULL,
                     older ? &older->changes : NULL);
  choose_plotted(timeline);
  index_gcs(timeline, older);
  add_lanes(timeline);
  find_unrecorded(timeline, older);
  if (tm_timeline_shows(timeline, TM_SERIES_THREADS))
    timeline->threads = tm_thread_lanes_new(session, scope->process, older ? older->threads : NULL);
  timeline->day_title = tm_session_is_merged(session) ? make_day_title(session) : NULL;
  timeline->tracks = tm_tracks_new(timeline, older);
  return timeline;
}

static void clear_timeline(gpointer data)
{
  TmTimeline *timeline = data;
  g_array_unref(timeline->tracks);
  g_free(timeline->day_title);
  g_array_unref(timeline->lanes);
  g_array_unref(timeline->gaps);
  g_clear_pointer(&timeline->bands, tm_state_bands_free);
  g_clear_pointer(&timeline->threads, tm_thread_lanes_free);
  tm_gc_index_clear(&timeline->index);
  for (guint i = 0; i < timeline->n_process_indexes; i++)
    tm_gc_index_clear(process_index(timeline, i));
  g_free(timeline->process_indexes);
  tm_gc_changes_clear(&timeline->changes);
  tm_session_unref(timeline->session);
}

TmTimeline *tm_timeline_ref(TmTimeline *timeline)
{
  return g_atomic_rc_box_acquire(timeline);
}

void tm_timeline_unref(TmTimeline *timeline)
{
  g_atomic_rc_box_release_full(timeline, clear_timeline);
}

gboolean tm_timeline_lists_processes(const TmTimeline *timeline)
{
  if (!tm_timeline_lists_hosts(timeline))
    return tm_timeline_is_split(timeline);
  for (guint i = 0; i < timeline->session->hosts->len; i++)
    if (tm_session_host(timeline->session, i)->n_processes > 1)
      return TRUE;
  return FALSE;
}

const double *tm_timeline_xs(const TmTimeline *timeline, gboolean by_number)
{
  return by_number ? timeline->numbers : timeline->session->gcs.columns[TM_GC_START];
}

static double x_at(const TmTimeline *timeline, gboolean by_number, guint32 position)
{
  return tm_row_x(tm_timeline_xs(timeline, by_number), tm_gc_index_row(&timeline->index, position));
}

TmInterval tm_timeline_extent(const TmTimeline *timeline, gboolean by_number)
{
  const TmSession *session = timeline->session;
  guint32 length = timeline->index.length;
  if (!by_number)
    return (TmInterval){session->start,
                        session->end > session->start ? session->end : session->start + 1e-3};
  if (length == 0)
    return (TmInterval){0, 1};
  return (TmInterval){x_at(timeline, TRUE, 0) - 0.5, x_at(timeline, TRUE, length - 1) + 0.5};
}

double tm_timeline_time_at(const TmTimeline *timeline, gboolean by_number, double x)
{
  if (!by_number)
    return x;
  TmInterval xs = tm_timeline_extent(timeline, TRUE);
  TmInterval times = tm_timeline_extent(timeline, FALSE);
  guint32 next = tm_gc_index_find(&timeline->index, timeline->numbers, 0, x);
  if (next > 0) {
    xs.start = x_at(timeline, TRUE, next - 1);
    times.start = x_at(timeline, FALSE, next - 1);
  }
  if (next < timeline->index.length) {
    xs.end = x_at(timeline, TRUE, next);
    times.end = x_at(timeline, FALSE, next);
  }
  double share = (x - xs.start) / (xs.end - xs.start);
  return share >= 1 ? times.end : times.start + MAX(share, 0) * (times.end - times.start);
}

TmInterval tm_timeline_locate(const TmTimeline *timeline, gboolean by_number, TmInterval times)
{
  TmInterval extent = tm_timeline_extent(timeline, by_number);
  if (!by_number)
    return (TmInterval){isfinite(times.start) ? times.start : MIN(extent.start, times.end),
                        isfinite(times.end) ? times.end : MAX(extent.end, times.start)};
  const TmGcIndex *index = &timeline->index;
  const double *starts = tm_timeline_xs(timeline, FALSE);
  guint32 first = tm_gc_index_find(index, starts, 0, times.start);
  guint32 end = tm_gc_index_find(index, starts, first, nextafter(times.end, INFINITY));
  double from = first < index->length ? x_at(timeline, TRUE, first) - 0.5 : extent.end;
  return (TmInterval){from, end > first ? x_at(timeline, TRUE, end - 1) + 0.5 : from};
}

TmInterval tm_times_around(const TmSession *session, guint32 row)
{
  const TmGcTable *gcs = &session->gcs;
  double start = tm_gc_table_get(gcs, row, TM_GC_START);
  double span = tm_gc_table_get(gcs, row, TM_GC_SPAN);
  if (gcs->rows[row].n_stalls > 0 && span > 0)
    return (TmInterval){start - 0.15 * span, start + 1.15 * span};
  return (TmInterval){
      tm_gc_table_get(gcs, row - MIN(row, NEIGHBOURS_IN_VIEW), TM_GC_START),
      tm_gc_table_get(gcs, MIN(row + NEIGHBOURS_IN_VIEW, gcs->length - 1), TM_GC_START)};
}

TmInterval tm_timeline_around(const TmTimeline *timeline, gboolean by_number, guint32 row)
{
  if (!by_number)
    return tm_times_around(timeline->session, row);
  double x = tm_row_x(timeline->numbers, row);
  return (TmInterval){x - NEIGHBOURS_IN_VIEW - 0.5, x + NEIGHBOURS_IN_VIEW + 0.5};
}

TmInterval tm_timeline_confine(const TmTimeline *timeline, gboolean by_number, TmInterval wanted)
{
  TmInterval extent = tm_timeline_extent(timeline, by_number);
  double narrowest = by_number ? MIN_GCS_IN_VIEW : MIN_SECONDS_IN_VIEW;
  double width = MAX(wanted.end - wanted.start, narrowest);
  if (width >= (extent.end - extent.start) * (1 - 1e-9))
    return extent;
  if (width == wanted.end - wanted.start && wanted.start >= extent.start &&
      wanted.end <= extent.end)
    return wanted;
  double start = (wanted.start + wanted.end - width) / 2;
  if (start + width >= extent.end)
    return (TmInterval){extent.end - width, extent.end};
  start = MAX(start, extent.start);
  return (TmInterval){start, start + width};
}
