#include "chart/timeline/tracks/lane.h"

#include "chart/batch.h"

double tm_lanes_share(const TmTimelineFrame *frame, gboolean of_hosts)
{
  const TmTimeline *timeline = frame->timeline;
  double share = frame->view.rows_share;
  if (!tm_timeline_lists_hosts(timeline) || !tm_timeline_lists_processes(timeline) ||
      frame->view.scrolls)
    return share;
  double n_hosts = MIN(timeline->session->hosts->len, TM_MAX_IMAGE_HOSTS);
  double n_processes = MIN(timeline->lanes->len, TM_MAX_IMAGE_LANES);
  return share * (of_hosts ? n_hosts : n_processes) / (n_hosts + n_processes);
}

TmTrackSize tm_lanes_measure(const TmTimelineFrame *frame, const TmPainter *painter, guint total,
                             double share, double gutter)
{
  double line = painter->line_height;
  double room = frame->area.height * share;
  double height = floor(CLAMP(room / total, 1.5 * line, 2.25 * line));
  guint shown = (guint)CLAMP(room / height, 2, total);
  return (TmTrackSize){shown * height, 0, gutter, total, shown};
}

TmRect tm_lane_room(const TmTrack *track, guint row_in_view)
{
  TmRect room = track->plot;
  room.height /= track->size.n_rows_shown;
  room.y += row_in_view * room.height;
  return room;
}

guint32 tm_lane_at(const TmTrack *track, double y)
{
  guint row = (guint)((y - track->plot.y) / tm_lane_room(track, 0).height);
  return row < track->size.n_rows_shown ? track->first_row + row : TM_NONE;
}

const TmStateBand *tm_lane_band(const TmTimeline *timeline, guint32 process)
{
  return tm_timeline_shows(timeline, TM_SERIES_STATE) ? tm_state_bands_get(timeline->bands, process)
                                                      : NULL;
}

/* On the scale of the bars of all, so that processes can be compared. */
static void paint_lane_bars(const TmTimelineFrame *frame, TmPainter *painter,
                            const TmGcIndex *index, TmRect room)
{
  TmAxis y =
      tm_gc_bars_scale(&frame->bars, painter, room, frame->bars.durations, frame->view.logarithmic);
  y.min_px = 0;
  y.max_px = room.height;
  TmAxis coarse = frame->x;
  coarse.min_px = 0;
  coarse.max_px = ceil(room.width / TM_LANE_COLUMN_WIDTH);
  g_autoptr(GArray) columns = tm_gc_index_columns(index, frame->bars.xs, &coarse, TM_COLUMNS_BARS);
  gboolean show_majors = tm_timeline_shows(frame->timeline, TM_SERIES_MAJOR);
  for (int major = FALSE; major <= show_majors; major++) {
    TmBatch batch;
    tm_batch_begin(&batch, painter,
                   major ? tm_series_color(painter->theme, TM_SERIES_MAJOR)
                         : painter->theme->dim_text);
    for (guint i = 0; i < columns->len; i++) {
      const TmPixelColumn *column = &g_array_index(columns, TmPixelColumn, i);
      double seconds = major ? column->extremes.major_height : column->extremes.height;
      if (!(seconds >= 0))
        continue;
      double height = round(tm_axis_to_pixel(&y, seconds));
      height = CLAMP(height, 2, room.height);
      tm_batch_add(&batch, room.x + TM_LANE_COLUMN_WIDTH * column->x, room.y + room.height - height,
                   2, height);
    }
    tm_batch_end(&batch);
  }
}

void tm_paint_lane(TmBandPainter *bands, const TmLaneContent *lane, TmRect room)
{
  const TmTimelineFrame *frame = bands->frame;
  TmPainter *painter = bands->painter;
  const TmTheme *theme = painter->theme;
  tm_paint_rect(painter, (TmRect){room.x, room.y, room.width, 1}, theme->grid);
  tm_paint_text(painter, room.x - 8, room.y + room.height / 2, lane->name,
                (TmTextStyle){TM_ALIGN_RIGHT, lane->index->length ? NULL : &theme->dim_text,
                              .max_width = room.x - frame->area.x - 16});
  tm_paint_shades(painter, lane->shades, (TmRect){room.x, room.y + 1, room.width, room.height - 1});
  double band = lane->band ? TM_THIN_BAND_HEIGHT + 1 : 0;
  if (lane->band)
    tm_paint_band(bands, lane->band,
                  (TmRect){room.x, room.y + room.height - band, room.width, TM_THIN_BAND_HEIGHT});
  paint_lane_bars(frame, painter, lane->index,
                  (TmRect){room.x, room.y + 2, room.width, room.height - band - 3});
}
