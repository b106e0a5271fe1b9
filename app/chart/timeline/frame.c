#include "chart/timeline/frame.h"

#include "chart/timeline/panels.h"

#define RIGHT_MARGIN 16
#define LANE_LABEL_LINES 8 /* the width of a process's name, in line heights */
#define MAX_BAR_WIDTH 12
#define MAX_NUMBERED_BAR_WIDTH 32
#define HEADROOM 8 /* above the tallest bar, for its marker */
#define PIXELS_PER_OPENED 90
#define MIN_OPENED_WIDTH 16
#define POINTER_REACH 24

static TmRect take(TmRect *rest, double title_height, double height)
{
  TmRect panel = {rest->x, rest->y + (height > 0 ? title_height : 0), rest->width, floor(height)};
  rest->y = panel.y + panel.height;
  return panel;
}

static void count_lanes(TmTimelineFrame *frame, double line_height)
{
  const TmTimeline *timeline = frame->timeline;
  guint total = timeline->lanes->len;
  if (total == 1) {
    frame->n_lanes = tm_timeline_lane(timeline, 0)->band != NULL;
    frame->lane_height = line_height + 4;
  } else {
    double room = frame->area.height * frame->view.lanes_share;
    frame->lane_height = floor(CLAMP(room / total, 1.5 * line_height, 2.25 * line_height));
    frame->n_lanes = (guint)CLAMP(room / frame->lane_height, 2, total);
  }
  frame->view.first_lane = MIN(frame->view.first_lane, total - MAX(frame->n_lanes, 1));
}

static void place_panels(TmTimelineFrame *frame, TmPainter *painter)
{
  const TmTimeline *timeline = frame->timeline;
  count_lanes(frame, painter->line_height);
  double gutter =
      timeline->lanes->len > 1 ? LANE_LABEL_LINES * painter->line_height : tm_y_axis_width(painter);
  TmRect rest = {frame->area.x + gutter, frame->area.y,
                 MAX(frame->area.width - gutter - RIGHT_MARGIN, 1)};
  int heap = tm_timeline_shows(timeline, TM_SERIES_HEAP_USED) ||
             tm_timeline_shows(timeline, TM_SERIES_HEAP_TOTAL);
  int rss = tm_timeline_shows(timeline, TM_SERIES_RSS);
  double title = tm_panel_title_height(painter);
  double lanes = frame->n_lanes * frame->lane_height;
  double plots = frame->area.height - tm_x_axis_height(painter, TRUE) - lanes -
                 title * (1 + heap + rss + (lanes > 0));
  plots = MAX(plots, 8);
  double memory = floor(plots * (heap && rss ? 0.22 : 0.29));

  frame->times = take(&rest, title, plots - memory * (heap + rss));
  frame->heap = take(&rest, title, memory * heap);
  frame->rss = take(&rest, title, memory * rss);
  frame->lanes = take(&rest, title, lanes);
  frame->panels = (TmRect){rest.x, frame->times.y, rest.width, rest.y - frame->times.y};
}

static double usual_gap(const GArray *columns)
{
  if (columns->len < 2)
    return INFINITY;
  const TmPixelColumn *column = (const TmPixelColumn *)columns->data;
  g_autofree double *gaps = g_new(double, columns->len - 1);
  for (guint i = 1; i < columns->len; i++)
    gaps[i - 1] = column[i].x - column[i - 1].x;
  /* Bursts would make every bar as thin as their own. */
  TmDistribution spread = tm_distribution_of(gaps, columns->len - 1);
  return MAX(spread.p50, spread.total / spread.count / 2);
}

/* Bars are as wide as their usual spacing allows, and give way to a close neighbour. */
static void size_bars(TmTimelineFrame *frame)
{
  gboolean centred = frame->view.by_number;
  double gap =
      centred ? frame->times.width / (frame->x.max - frame->x.min) : usual_gap(frame->columns);
  if (centred && frame->columns->len < frame->times.width / 8)
    gap = MAX(gap, 5);
  double widest = centred ? MAX_NUMBERED_BAR_WIDTH : MAX_BAR_WIDTH;
  frame->bar_width = CLAMP(floor(gap * 0.75), gap < 2 ? 1 : 2, widest);

  double limit = frame->x.max_px + RIGHT_MARGIN;
  for (guint i = frame->columns->len; i-- > 0;) {
    TmPixelColumn *column = &g_array_index(frame->columns, TmPixelColumn, i);
    if (centred)
      column->x -= floor(frame->bar_width / 2);
    double room = limit - column->x;
    column->width = CLAMP(room > 2 ? room - 1 : room, 1, frame->bar_width);
    limit = column->x;
    tm_extremes_merge(&frame->extremes, &column->extremes);
  }
}

static void open_if_wide(TmTimelineFrame *frame, guint32 row)
{
  const TmGcTable *gcs = &frame->timeline->session->gcs;
  double start = frame->xs[row];
  double span = tm_gc_table_get(gcs, row, TM_GC_SPAN);
  if (gcs->rows[row].n_stalls == 0 || !(start + span > frame->x.min) ||
      span / (frame->x.max - frame->x.min) * frame->times.width < MIN_OPENED_WIDTH)
    return;
  g_array_append_val(frame->opened, row);
}

/* Zoomed in on a few collections, those few show their stalls. So does one that started earlier
 * and is still going. */
static void open_collections(TmTimelineFrame *frame)
{
  const TmTimeline *timeline = frame->timeline;
  TmInterval extent = tm_timeline_extent(timeline, FALSE);
  double after = nextafter(frame->x.max, INFINITY);
  guint32 in_view = tm_track_find(&timeline->track, frame->xs, 0, after) -
                    tm_track_find(&timeline->track, frame->xs, 0, frame->x.min);
  if (frame->view.by_number || frame->x.max - frame->x.min >= extent.end - extent.start ||
      in_view > frame->times.width / PIXELS_PER_OPENED)
    return;
  for (guint i = 0; i < timeline->lanes->len; i++) {
    const TmTrack *track = tm_timeline_lane(timeline, i)->track;
    guint32 first = tm_track_find(track, frame->xs, 0, frame->x.min);
    guint32 end = tm_track_find(track, frame->xs, first, after);
    for (guint32 position = first > 0 ? first - 1 : 0; position < end; position++)
      open_if_wide(frame, track->rows[position]);
  }
}

/* Widens `range` to a duration, if there is one. */
static void cover(TmInterval *range, double seconds)
{
  if (seconds > 0 && isfinite(seconds))
    *range = (TmInterval){fmin(range->start, seconds), fmax(range->end, seconds)};
}

static void cover_stalls(TmInterval *range, const TmTimelineFrame *frame, guint32 row)
{
  const TmSession *session = frame->timeline->session;
  const TmGc *gc = &session->gcs.rows[row];
  for (guint32 i = 0; i < gc->n_stalls; i++) {
    const TmStall *stall = &g_array_index(session->stalls, TmStall, gc->first_stall + i);
    if (stall->start <= frame->x.max && stall->start + stall->duration >= frame->x.min)
      cover(range, stall->duration);
  }
}

static void scale_times(TmTimelineFrame *frame, double line_height)
{
  TmInterval range = {NAN, NAN};
  for (guint i = 0; i < frame->opened->len; i++)
    cover_stalls(&range, frame, g_array_index(frame->opened, guint32, i));
  for (guint i = 0; i < frame->columns->len; i++) {
    const TmExtremes *extremes = &g_array_index(frame->columns, TmPixelColumn, i).extremes;
    if (tm_timeline_frame_is_opened(frame, extremes->tallest))
      continue;
    cover(&range, extremes->height);
    cover(&range, extremes->high[TM_SERIES_WALL - TM_FIRST_TRACKED]);
    cover(&range, extremes->high[TM_SERIES_CPU - TM_FIRST_TRACKED]);
  }
  TmRect plot = frame->times;
  double headroom = frame->opened->len > 0 ? line_height + HEADROOM : HEADROOM;
  headroom = MIN(headroom, plot.height / 3);
  plot.y += headroom;
  plot.height -= headroom;
  frame->y =
      tm_axis_vertical(plot, range.start, range.end, TM_UNIT_DURATION, frame->view.logarithmic);
}

/* One line through several heaps would mean nothing, so the panel shows a single process. */
static const TmLane *choose_heap_lane(const TmTimeline *timeline, guint32 chosen)
{
  const TmGcTable *gcs = &timeline->session->gcs;
  const TmLane *busiest = tm_timeline_lane(timeline, 0);
  for (guint i = 0; i < timeline->lanes->len; i++) {
    const TmLane *lane = tm_timeline_lane(timeline, i);
    if (chosen < gcs->length && gcs->rows[chosen].process == lane->process)
      return lane;
    if (lane->track->length > busiest->track->length)
      busiest = lane;
  }
  return busiest;
}

TmTimelineFrame *tm_timeline_frame_new(TmTimeline *timeline, const TmTimelineView *view,
                                       TmPainter *painter, TmRect area)
{
  TmTimelineFrame *frame = g_new(TmTimelineFrame, 1);
  *frame = (TmTimelineFrame){.timeline = tm_timeline_ref(timeline),
                             .view = *view,
                             .area = area,
                             .xs = tm_timeline_xs(timeline, view->by_number),
                             .extremes = TM_NO_EXTREMES,
                             .opened = g_array_new(FALSE, FALSE, sizeof(guint32)),
                             .heap_lane = choose_heap_lane(timeline, view->chosen)};
  place_panels(frame, painter);
  frame->x = tm_axis_horizontal(frame->times, view->range.start, view->range.end,
                                view->by_number ? TM_UNIT_COUNT : TM_UNIT_INSTANT);
  frame->columns = tm_track_columns(&timeline->track, frame->xs, &frame->x, TM_COLUMNS_FULL);
  size_bars(frame);
  open_collections(frame);
  scale_times(frame, painter->line_height);
  return frame;
}

void tm_timeline_frame_free(TmTimelineFrame *frame)
{
  g_array_unref(frame->columns);
  g_array_unref(frame->opened);
  tm_timeline_unref(frame->timeline);
  g_free(frame);
}

gboolean tm_timeline_frame_is_opened(const TmTimelineFrame *frame, guint32 row)
{
  for (guint i = 0; i < frame->opened->len; i++)
    if (g_array_index(frame->opened, guint32, i) == row)
      return TRUE;
  return FALSE;
}

TmInterval tm_timeline_frame_place(const TmTimelineFrame *frame, guint32 row)
{
  double x = tm_row_x(frame->xs, row);
  double left = floor(tm_axis_to_pixel(&frame->x, x));
  if (tm_timeline_frame_is_opened(frame, row)) {
    double span = tm_gc_table_get(&frame->timeline->session->gcs, row, TM_GC_SPAN);
    return (TmInterval){left, ceil(tm_axis_to_pixel(&frame->x, x + span))};
  }
  guint32 position = tm_timeline_position(frame->timeline, row);
  for (guint i = 0; i < frame->columns->len; i++) {
    const TmPixelColumn *column = &g_array_index(frame->columns, TmPixelColumn, i);
    if (position >= column->first && position < column->end)
      return (TmInterval){column->x, column->x + column->width};
  }
  return (TmInterval){left, left + 1};
}

static double distance_to(double x, double left, double right)
{
  return MAX(0, MAX(left - x, x - right));
}

/* A tall thin bar is what the user points at, so among those very near, the tallest wins. */
static void hit_column(TmTimelineHit *hit, const TmTrack *track, const GArray *columns, double x)
{
  const TmPixelColumn *best = NULL;
  double best_distance = POINTER_REACH;
  for (guint i = 0; i < columns->len; i++) {
    const TmPixelColumn *column = &g_array_index(columns, TmPixelColumn, i);
    double slack = column->width < 3 ? 2 : 0;
    double distance = distance_to(x, column->x - slack, column->x + column->width + slack);
    if (distance < best_distance ||
        (best && distance == best_distance && column->extremes.height > best->extremes.height)) {
      best = column;
      best_distance = distance;
    }
  }
  if (!best)
    return;
  hit->row = best->extremes.tallest != TM_NONE ? best->extremes.tallest : track->rows[best->first];
  hit->n_merged = best->end - best->first;
}

static void hit_stall(TmTimelineHit *hit, const TmTimelineFrame *frame, guint32 row, double x)
{
  const TmSession *session = frame->timeline->session;
  const TmGc *gc = &session->gcs.rows[row];
  TmInterval place = tm_timeline_frame_place(frame, row);
  if (distance_to(x, place.start, place.end) > 0 || hit->stall != TM_NONE)
    return;
  *hit = (TmTimelineHit){row, 1, TM_NONE};
  double nearest = 4;
  for (guint32 i = 0; i < gc->n_stalls; i++) {
    const TmStall *stall = &g_array_index(session->stalls, TmStall, gc->first_stall + i);
    double distance = distance_to(x, tm_axis_to_pixel(&frame->x, stall->start),
                                  tm_axis_to_pixel(&frame->x, stall->start + stall->duration));
    if (distance < nearest) {
      nearest = distance;
      hit->stall = i;
    }
  }
}

static void hit_track(TmTimelineHit *hit, const TmTimelineFrame *frame, const TmTrack *track,
                      double x)
{
  g_autoptr(GArray) columns = tm_track_columns(track, frame->xs, &frame->x, TM_COLUMNS_BARS);
  hit_column(hit, track, columns, x);
}

TmTimelineHit tm_timeline_frame_hit(const TmTimelineFrame *frame, double x, double y)
{
  const TmTimeline *timeline = frame->timeline;
  TmTimelineHit hit = {TM_NONE, 0, TM_NONE};
  gboolean on_plot = x >= frame->panels.x;
  if (y >= frame->lanes.y && y < frame->lanes.y + frame->lanes.height) {
    guint index = (guint)((y - frame->lanes.y) / frame->lane_height);
    hit.lane = tm_timeline_lane(timeline, frame->view.first_lane + index);
    if (on_plot && timeline->lanes->len > 1)
      hit_track(&hit, frame, hit.lane->track, x);
  } else if (!on_plot || y < frame->panels.y || y >= frame->lanes.y) {
    return hit;
  } else if (y > frame->times.y + frame->times.height && timeline->lanes->len > 1) {
    hit_track(&hit, frame, frame->heap_lane->track, x);
  } else {
    hit_column(&hit, &timeline->track, frame->columns, x);
    for (guint i = 0; i < frame->opened->len; i++)
      hit_stall(&hit, frame, g_array_index(frame->opened, guint32, i), x);
  }
  return hit;
}
