/* When collection was ON, in a chart of one process. */
#include "chart/timeline/tracks/band-painter.h"

#include <glib/gi18n.h>

static const TmStateBand *band_of(const TmTrack *track, const TmTimeline *timeline)
{
  return tm_state_bands_get(track->data, tm_timeline_lane(timeline, 0)->process);
}

static gboolean is_offered(const TmTimeline *timeline)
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
  tm_paint_band(&bands, band_of(track, frame->timeline), room);
  tm_paint_band_key(&bands,
                    tm_paint_track_title(track, frame, painter, _("Collection state"), NULL));
}

static void find_hit(const TmTrack *track, const TmTimelineFrame *frame, double x, double y,
                     TmHit *hit)
{
  if (x >= track->plot.x)
    tm_hit_band(hit, frame, band_of(track, frame->timeline), x);
}

const TmTrackKind TM_STATE_TRACK = {
    .is_offered = is_offered,
    .measure = measure,
    .paint = paint,
    .hit = find_hit,
    .prepare = tm_prepare_bands,
    .free_data = (GDestroyNotify)tm_state_bands_free,
};
