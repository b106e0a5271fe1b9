/* When collection was ON, in a chart of one process. */
#include "chart/timeline/tracks/band-painter.h"

#include <glib/gi18n.h>

static const TmStateBand *band_of(const TmTimeline *timeline)
{
  return tm_state_bands_get(timeline->bands, tm_timeline_lane(timeline, 0)->process);
}

static gboolean is_offered(const TmTrackKind *kind, const TmTimeline *timeline)
{
  return tm_timeline_shows(timeline, TM_SERIES_STATE) && timeline->session->processes->len > 0 &&
         !tm_timeline_is_split(timeline);
}

static TmTrackSize measure(const TmTimelineFrame *frame, TmPainter *painter)
{
  return (TmTrackSize){.height = painter->line_height + 4};
}

static void paint(const TmTrack *track, const TmTimelineFrame *frame, TmPainter *painter)
{
  TmRect room = track->plot;
  room.height -= 3;
  g_auto(TmBandPainter) bands;
  tm_band_painter_init(&bands, frame, painter, 1);
  tm_paint_band(&bands, band_of(frame->timeline), room);
  tm_paint_band_key(&bands,
                    tm_paint_track_title(track, frame, painter, _("Collection state"), NULL));
}

static void find_hit(const TmTrack *track, const TmTimelineFrame *frame, double x, double y,
                     TmHit *hit)
{
  if (x >= track->plot.x)
    tm_hit_band(hit, frame, band_of(frame->timeline), x);
}

static char *describe(const TmTrack *track, const TmTimeline *timeline, const TmTimelineView *view)
{
  const TmStateBand *band = band_of(timeline);
  double start = tm_timeline_time_at(timeline, view->by_number, view->range.start);
  double end = tm_timeline_time_at(timeline, view->by_number, view->range.end);
  start = MAX(start, band->life.start);
  end = MIN(end, nextafter(band->life.end, -INFINITY));
  guint first = tm_state_band_find(band, start, 0);
  guint n_changes = tm_state_band_find(band, MAX(start, end), first) - first;
  g_autofree char *state =
      tm_band_state_describe(tm_state_band_state(band, first), timeline->session);
  g_autofree char *count = tm_format_value(n_changes, TM_UNIT_COUNT);
  if (n_changes == 0)
    return g_strdup_printf(_("Collection state: %s."), state);
  return g_strdup_printf(ngettext("Collection state: %s at first, then %s change.",
                                  "Collection state: %s at first, then %s changes.", n_changes),
                         state, count);
}

const TmTrackKind TM_STATE_TRACK = {
    .is_offered = is_offered,
    .measure = measure,
    .paint = paint,
    .hit = find_hit,
    .describe = describe,
};
