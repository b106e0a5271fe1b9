/* A lane for each process, with its GCs and when collection was ON. */
#include "analysis/gc-gaps.h"
#include "analysis/gc-wording.h"
#include "chart/batch.h"
#include "chart/timeline/tracks/band-painter.h"
#include "chart/timeline/tracks/gc-hit.h"

#include <glib/gi18n.h>

#define NAME_LINES 8 /* the width of a process's name, in line heights */
/* Lanes are many, so each is drawn at a coarser step than other tracks. */
#define LANE_COLUMN_WIDTH 3

static TmTrackSize measure(const TmTimelineFrame *frame, TmPainter *painter)
{
  guint total = frame->timeline->lanes->len;
  double line = painter->line_height;
  double room = frame->area.height * frame->view.rows_share;
  double height = floor(CLAMP(room / total, 1.5 * line, 2.25 * line));
  guint shown = (guint)CLAMP(room / height, 2, total);
  return (TmTrackSize){shown * height, 0, NAME_LINES * line, total, shown};
}

static double lane_height(const TmTrack *track)
{
  return track->plot.height / track->size.n_rows_shown;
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
  coarse.max_px = ceil(room.width / LANE_COLUMN_WIDTH);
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
      tm_batch_add(&batch, room.x + LANE_COLUMN_WIDTH * column->x, room.y + room.height - height, 2,
                   height);
    }
    tm_batch_end(&batch);
  }
}

static gboolean has_bands(const TmTimelineFrame *frame)
{
  return tm_timeline_shows(frame->timeline, TM_SERIES_STATE);
}

static GArray *find_shades(const TmTrack *track, const TmTimelineFrame *frame, const TmLane *lane)
{
  g_autoptr(GArray) gaps = tm_gc_gaps_unite(track->data, lane->process);
  return tm_shades_find(frame->timeline, &frame->x, frame->view.by_number, 2 * LANE_COLUMN_WIDTH,
                        lane->process, gaps);
}

static void paint_lane(const TmTrack *track, TmBandPainter *bands, const TmLane *lane, TmRect room)
{
  const TmTimelineFrame *frame = bands->frame;
  TmPainter *painter = bands->painter;
  const TmTheme *theme = painter->theme;
  g_autofree char *name = tm_process_name(frame->timeline->session, lane->process);
  tm_paint_rect(painter, (TmRect){room.x, room.y, room.width, 1}, theme->grid);
  tm_paint_text(painter, room.x - 8, room.y + room.height / 2, name,
                (TmTextStyle){TM_ALIGN_RIGHT, lane->index->length ? NULL : &theme->dim_text,
                              .max_width = room.x - frame->area.x - 16});
  g_autoptr(GArray) shades = find_shades(track, frame, lane);
  tm_paint_shades(painter, shades, (TmRect){room.x, room.y + 1, room.width, room.height - 1});
  double band = has_bands(frame) ? TM_THIN_BAND_HEIGHT + 1 : 0;
  if (has_bands(frame))
    tm_paint_band(bands, tm_state_bands_get(frame->timeline->bands, lane->process),
                  (TmRect){room.x, room.y + room.height - band, room.width, TM_THIN_BAND_HEIGHT});
  paint_lane_bars(frame, painter, lane->index,
                  (TmRect){room.x, room.y + 2, room.width, room.height - band - 3});
}

static void paint(const TmTrack *track, const TmTimelineFrame *frame, TmPainter *painter)
{
  guint end = track->first_row + track->size.n_rows_shown;
  TmRect room = track->plot;
  room.height = lane_height(track);
  g_auto(TmBandPainter) bands;
  tm_band_painter_init(&bands, frame, painter, LANE_COLUMN_WIDTH);
  for (guint i = track->first_row; i < end; i++, room.y += room.height)
    paint_lane(track, &bands, tm_timeline_lane(frame->timeline, i), room);

  tm_paint_band_key(&bands, tm_paint_rows_title(track, frame, painter, _("Processes")));
}

static void find_hit(const TmTrack *track, const TmTimelineFrame *frame, double x, double y,
                     TmHit *hit)
{
  guint row = (guint)((y - track->plot.y) / lane_height(track));
  if (row >= track->size.n_rows_shown)
    return;
  const TmLane *lane = tm_timeline_lane(frame->timeline, track->first_row + row);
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
  if (has_bands(frame))
    tm_hit_band(hit, frame, tm_state_bands_get(frame->timeline->bands, lane->process), x);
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
  return tm_timeline_is_split(timeline);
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
