/* A lane for each process, with its GCs and when collection was ON. */
#include "analysis/gc-gaps.h"
#include "analysis/gc-wording.h"
#include "chart/timeline/tracks/gc-hit.h"
#include "chart/timeline/tracks/lane.h"

#include <glib/gi18n.h>

#define NAME_LINES 8 /* the width of a process's name, in line heights */
#define NAME_LINES_WITH_HOST 11

static TmTrackSize measure(const TmTimelineFrame *frame, TmPainter *painter)
{
  gboolean has_hosts = tm_timeline_lists_hosts(frame->timeline);
  TmTrackSize size =
      tm_lanes_measure(frame, painter, frame->timeline->lanes->len, tm_lanes_share(frame, FALSE),
                       (has_hosts ? NAME_LINES_WITH_HOST : NAME_LINES) * painter->line_height);
  size.yields = has_hosts;
  return size;
}

static GArray *find_shades(const TmTrack *track, const TmTimelineFrame *frame, const TmLane *lane)
{
  g_autoptr(GArray) gaps = tm_gc_gaps_unite(track->data, lane->process);
  return tm_shades_find(frame->timeline, &frame->x, frame->view.by_number, 2 * TM_LANE_COLUMN_WIDTH,
                        lane->process, gaps);
}

static void paint(const TmTrack *track, const TmTimelineFrame *frame, TmPainter *painter)
{
  g_auto(TmBandPainter) bands;
  tm_band_painter_init(&bands, frame, painter, TM_LANE_COLUMN_WIDTH);
  for (guint i = 0; i < track->size.n_rows_shown; i++) {
    const TmLane *lane = tm_timeline_lane(frame->timeline, track->first_row + i);
    g_autofree char *name = tm_process_name(frame->timeline->session, lane->process);
    g_autoptr(GArray) shades = find_shades(track, frame, lane);
    TmLaneContent content = {name, lane->index, shades,
                             tm_lane_band(frame->timeline, lane->process)};
    tm_paint_lane(&bands, &content, tm_lane_room(track, i));
  }
  tm_paint_band_key(&bands, tm_paint_rows_title(track, frame, painter, _("Processes")));
}

static void find_hit(const TmTrack *track, const TmTimelineFrame *frame, double x, double y,
                     TmHit *hit)
{
  guint32 row = tm_lane_at(track, y);
  if (row == TM_NONE)
    return;
  const TmLane *lane = tm_timeline_lane(frame->timeline, row);
  if (x >= track->plot.x)
    tm_hit_gc_in_lane(hit, &frame->bars, lane, x);
  if (hit->card->len == 0) {
    tm_card_add_text(hit->card, tm_process_name(frame->timeline->session, lane->process));
    tm_card_add_text(hit->card, tm_gc_count_describe(lane->index->length));
  }
  if (x < track->plot.x) {
    hit->process = lane->process;
    tm_card_add_text(hit->card, g_strdup(_("Click to show this process alone")));
    return;
  }
  const TmStateBand *band = tm_lane_band(frame->timeline, lane->process);
  if (band)
    tm_hit_band(hit, frame, band, x);
  g_autoptr(GArray) shades = find_shades(track, frame, lane);
  tm_card_add_shade(hit->card, shades, x);
}

static char *describe(const TmTrack *track, const TmTimeline *timeline, const TmTimelineView *view)
{
  guint n_active = 0;
  for (guint i = 0; i < timeline->lanes->len; i++) {
    const TmGcIndex *index = tm_timeline_lane(timeline, i)->index;
    const double *xs = tm_timeline_xs(timeline, view->by_number);
    guint32 first = tm_gc_index_find(index, xs, 0, view->range.start);
    n_active +=
        first < index->length && tm_row_x(xs, tm_gc_index_row(index, first)) <= view->range.end;
  }
  g_autofree char *all = tm_format_value(timeline->lanes->len, TM_UNIT_COUNT);
  g_autofree char *active = tm_format_value(n_active, TM_UNIT_COUNT);
  return g_strdup_printf(_("Processes with a GC in view: %s of %s."), active, all);
}

static gboolean is_offered(const TmTrackKind *kind, const TmTimeline *timeline)
{
  return tm_timeline_lists_processes(timeline);
}

static gpointer find_gaps(const TmTimeline *timeline, const TmSession *older, gconstpointer unused)
{
  return tm_gc_gaps_find(timeline->session);
}

const TmTrackKind TM_PROCESSES_TRACK = {
    .is_offered = is_offered,
    .measure = measure,
    .paint = paint,
    .hit = find_hit,
    .describe = describe,
    .prepare = find_gaps,
    .free_data = (GDestroyNotify)g_array_unref,
};
