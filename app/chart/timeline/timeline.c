#include "chart/timeline/timeline.h"

#include "core/parallel.h"

#define MIN_SECONDS_IN_VIEW 2e-5
#define MIN_COLLECTIONS_IN_VIEW 3
#define NEIGHBOURS_IN_VIEW 10

static void choose_plotted(TmTimeline *timeline)
{
  TmPlotted *plotted = &timeline->plotted;
  TmSeries bar = timeline->map.bar;
  plotted->rows = timeline->session->gcs.rows;
  for (int series = 0; series < TM_N_SERIES; series++)
    if (tm_timeline_shows(timeline, series))
      plotted->values[series] = timeline->map.values[series];
  if (bar != TM_N_SERIES)
    plotted->bar = g_steal_pointer(&plotted->values[bar]);
}

static void choose_collections(TmTimeline *timeline, const TmScope *scope)
{
  const TmGcTable *gcs = &timeline->session->gcs;
  const double *numbers = gcs->columns[TM_GC_NUMBER];
  guint32 *rows = g_new(guint32, gcs->length);
  guint32 length = 0;
  for (guint32 row = 0; row < gcs->length; row++) {
    const TmGc *gc = &gcs->rows[row];
    if (scope->process != TM_NONE && scope->process != gc->process)
      continue;
    if (!gc->collected && !scope->all_collections) {
      timeline->n_hidden++;
      continue;
    }
    if (numbers && !(numbers[row] > (length ? numbers[rows[length - 1]] : -INFINITY)))
      numbers = NULL;
    rows[length++] = row;
  }
  timeline->numbers = timeline->plotted.numbers = numbers;
  timeline->plotted.starts = gcs->columns[TM_GC_START];
  timeline->track = (TmTrack){.rows = rows, .length = length};
}

static void split_by_process(TmTimeline *timeline)
{
  const TmTrack *all = &timeline->track;
  const TmGc *gcs = timeline->session->gcs.rows;
  guint n_processes = timeline->session->processes->len;
  TmTrack *tracks = (TmTrack *)g_array_set_size(timeline->process_tracks, n_processes)->data;
  for (guint32 i = 0; i < all->length; i++)
    tracks[gcs[all->rows[i]].process].length++;
  for (guint i = 0; i < n_processes; i++)
    tracks[i] = (TmTrack){.rows = g_new(guint32, tracks[i].length)};
  for (guint32 i = 0; i < all->length; i++) {
    TmTrack *track = &tracks[gcs[all->rows[i]].process];
    track->rows[track->length++] = all->rows[i];
  }
}

/* Task 0 is the track of all processes. */
static void index_track(guint task, gpointer data)
{
  TmTimeline *timeline = data;
  TmTrack *track =
      task == 0 ? &timeline->track : &g_array_index(timeline->process_tracks, TmTrack, task - 1);
  tm_track_init(track, &timeline->plotted, track->rows, track->length);
}

static void add_lane(TmTimeline *timeline, guint32 process, const TmTrack *track)
{
  TmLane lane = {process, track};
  if (timeline->bands && process < timeline->bands->len)
    lane.band = &g_array_index(timeline->bands, TmStateBand, process);
  g_array_append_val(timeline->lanes, lane);
}

static void add_lanes(TmTimeline *timeline, const TmScope *scope)
{
  guint n_processes = timeline->session->processes->len;
  if (scope->process != TM_NONE || n_processes <= 1) {
    add_lane(timeline, scope->process < n_processes ? scope->process : 0, &timeline->track);
    return;
  }
  split_by_process(timeline);
  for (int empty = FALSE; empty <= TRUE; empty++)
    for (guint i = 0; i < n_processes; i++) {
      const TmTrack *track = &g_array_index(timeline->process_tracks, TmTrack, i);
      if ((track->length == 0) == empty)
        add_lane(timeline, i, track);
    }
}

static void clear_track(gpointer track)
{
  tm_track_clear(track);
}

TmTimeline *tm_timeline_new(TmSession *session, const TmScope *scope, TmSeriesSet flipped)
{
  TmTimeline *timeline = g_atomic_rc_box_new0(TmTimeline);
  timeline->session = tm_session_ref(session);
  timeline->map = tm_series_map(session);
  timeline->shown = (timeline->map.usual ^ flipped) & timeline->map.available;
  timeline->lanes = g_array_new(FALSE, FALSE, sizeof(TmLane));
  timeline->process_tracks = g_array_new(FALSE, TRUE, sizeof(TmTrack));
  g_array_set_clear_func(timeline->process_tracks, clear_track);
  if (tm_timeline_shows(timeline, TM_SERIES_STATE))
    timeline->bands = tm_state_bands_new(session);
  choose_plotted(timeline);
  choose_collections(timeline, scope);
  add_lanes(timeline, scope);
  tm_run_tasks(index_track, 1 + timeline->process_tracks->len, timeline->track.length, timeline);
  return timeline;
}

static void clear_timeline(gpointer data)
{
  TmTimeline *timeline = data;
  tm_track_clear(&timeline->track);
  g_array_unref(timeline->lanes);
  g_array_unref(timeline->process_tracks);
  g_clear_pointer(&timeline->bands, g_array_unref);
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

guint32 tm_timeline_position(const TmTimeline *timeline, guint32 row)
{
  const TmTrack *track = &timeline->track;
  guint32 position = tm_track_find(track, NULL, 0, tm_row_x(NULL, row));
  return position < track->length && track->rows[position] == row ? position : TM_NONE;
}

const double *tm_timeline_xs(const TmTimeline *timeline, gboolean by_number)
{
  return by_number ? timeline->numbers : timeline->session->gcs.columns[TM_GC_START];
}

static double x_at(const TmTimeline *timeline, gboolean by_number, guint32 position)
{
  return tm_row_x(tm_timeline_xs(timeline, by_number), timeline->track.rows[position]);
}

TmInterval tm_timeline_extent(const TmTimeline *timeline, gboolean by_number)
{
  const TmSession *session = timeline->session;
  guint32 length = timeline->track.length;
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
  guint32 next = tm_track_find(&timeline->track, timeline->numbers, 0, x);
  if (next > 0) {
    xs.start = x_at(timeline, TRUE, next - 1);
    times.start = x_at(timeline, FALSE, next - 1);
  }
  if (next < timeline->track.length) {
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
  const TmTrack *track = &timeline->track;
  const double *starts = tm_timeline_xs(timeline, FALSE);
  guint32 first = tm_track_find(track, starts, 0, times.start);
  guint32 end = tm_track_find(track, starts, first, nextafter(times.end, INFINITY));
  double from = first < track->length ? x_at(timeline, TRUE, first) - 0.5 : extent.end;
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
  double narrowest = by_number ? MIN_COLLECTIONS_IN_VIEW : MIN_SECONDS_IN_VIEW;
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
