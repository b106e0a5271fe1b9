#include "chart/timeline/frame.h"

#include "chart/timeline/wording.h"

#include <glib/gi18n.h>

#define TITLE_INDENT 12
#define TITLE_GAP 20
#define LEAST_SHARED_HEIGHT 8
#define PIXELS_PER_STEP 40
#define ROOMY_LINES_PER_TRACK 6
#define SHADE_STEP 2
#define UNSQUEEZED_LINES 5 /* that a track which yields leaves to each that shares the height */
#define LEAST_YIELDED_LINES 2

static double title_height(const TmTimelineFrame *frame, const TmPainter *painter)
{
  return painter->line_height + (frame->is_low ? 5 : 16);
}

/* A low window leaves out the one that the ticks' unit already suggests. */
static const char *x_title(const TmTimelineFrame *frame)
{
  gboolean is_plain = !frame->view.by_number && frame->timeline->session->clock == TM_CLOCK_WALL;
  return frame->is_low && frame->view.scrolls && is_plain
             ? NULL
             : tm_timeline_x_title(frame->timeline, frame->view.by_number);
}

static double list_room(const TmTimelineFrame *frame, const TmPainter *painter)
{
  return frame->area.height - tm_x_axis_height(painter, x_title(frame) != NULL);
}

double tm_timeline_frame_plot_height(const TmTimelineFrame *frame, const TmPainter *painter,
                                     guint n_tracks)
{
  double room = list_room(frame, painter) - painter->line_height / 2; /* for the lowest label */
  return floor(room / n_tracks) - title_height(frame, painter);
}

static guint32 row_to_reveal(const TmTimelineFrame *frame, const TmTrack *track)
{
  return frame->view.reveals_focus && track->kind->find_row
             ? track->kind->find_row(frame->timeline, frame->view.focus)
             : TM_NONE;
}

static void measure_tracks(TmTimelineFrame *frame, TmPainter *painter)
{
  for (guint i = 0; i < frame->tracks->len; i++) {
    TmTrack *track = tm_timeline_frame_track(frame, i);
    TmTrackSize size = track->size = track->kind->measure(frame, painter);
    guint *first_row = &frame->view.first_rows[track->place];
    guint32 row = row_to_reveal(frame, track);
    if (row != TM_NONE)
      *first_row = CLAMP(*first_row, row - MIN(row, size.n_rows_shown - 1), row);
    track->first_row = *first_row = MIN(*first_row, size.n_rows - size.n_rows_shown);
  }
}

static double flexible_height(const TmTimelineFrame *frame, const TmTrack *track, double height)
{
  return floor(MAX(height, frame->view.scrolls ? track->size.height : 1));
}

/* Sets each plot's height, and returns that of the list with its titles. */
static double share_out_height(TmTimelineFrame *frame, const TmPainter *painter, double room)
{
  double total = frame->tracks->len * title_height(frame, painter);
  double shared = room - total, unsqueezed = 0;
  for (guint i = 0; i < frame->tracks->len; i++) {
    TmTrackSize size = tm_timeline_frame_track(frame, i)->size;
    unsqueezed += size.share > 0 ? UNSQUEEZED_LINES * painter->line_height : 0;
    double spare = MAX(shared - unsqueezed, LEAST_YIELDED_LINES * painter->line_height);
    if (size.share == 0)
      shared -= size.yields && frame->view.scrolls ? MIN(size.height, spare) : size.height;
  }
  shared = MAX(shared, LEAST_SHARED_HEIGHT);

  guint n_sharing_rest = 0;
  for (guint i = 0; i < frame->tracks->len; i++)
    n_sharing_rest += tm_timeline_frame_track(frame, i)->size.share == TM_SHARE_REST;

  double rest = shared;
  for (int takes_rest = FALSE; takes_rest <= TRUE; takes_rest++)
    for (guint i = 0; i < frame->tracks->len; i++) {
      TmTrack *track = tm_timeline_frame_track(frame, i);
      double share = track->size.share;
      if ((share == TM_SHARE_REST) != takes_rest)
        continue;
      track->plot.height =
          share == 0 ? floor(track->size.height)
                     : flexible_height(frame, track,
                                       takes_rest ? rest / n_sharing_rest-- : shared * share);
      rest -= share == 0 ? 0 : track->plot.height;
      total += track->plot.height;
    }
  return total;
}

static void scroll_to_focus(TmTimelineFrame *frame, const TmPainter *painter, double room)
{
  double bottom = 0;
  for (guint i = 0; i < frame->tracks->len; i++) {
    const TmTrack *track = tm_timeline_frame_track(frame, i);
    bottom += title_height(frame, painter) + track->plot.height;
    guint32 row = row_to_reveal(frame, track);
    if (row == TM_NONE)
      continue;
    guint n_below = track->first_row + track->size.n_rows_shown - 1 - row;
    double below = track->plot.height * n_below / track->size.n_rows_shown;
    frame->view.scroll = MAX(frame->view.scroll, bottom - below - room);
  }
  frame->view.reveals_focus = FALSE;
}

static void place_tracks(TmTimelineFrame *frame, TmPainter *painter)
{
  TmRect area = frame->area;
  double room = list_room(frame, painter);
  double height = share_out_height(frame, painter, room);
  frame->overflow = frame->view.scrolls ? MAX(height - room, 0) : 0;
  scroll_to_focus(frame, painter, room);
  frame->view.scroll = round(CLAMP(frame->view.scroll, 0, frame->overflow));

  double gutter = 0;
  for (guint i = 0; i < frame->tracks->len; i++)
    gutter = MAX(gutter, tm_timeline_frame_track(frame, i)->size.gutter);
  double y = area.y - frame->view.scroll;
  double top = MAX(y + title_height(frame, painter), area.y);
  frame->plots = (TmRect){area.x + gutter, top, MAX(area.width - gutter - TM_TIMELINE_MARGIN, 1),
                          area.y + height - frame->overflow - top};
  for (guint i = 0; i < frame->tracks->len; i++) {
    TmRect *plot = &tm_timeline_frame_track(frame, i)->plot;
    *plot = (TmRect){frame->plots.x, y + title_height(frame, painter), frame->plots.width,
                     plot->height};
    y = plot->y + plot->height;
  }
}

TmTimelineFrame *tm_timeline_frame_new(TmTimeline *timeline, const TmTimelineView *view,
                                       TmPainter *painter, TmRect area)
{
  TmTimelineFrame *frame = g_new(TmTimelineFrame, 1);
  *frame = (TmTimelineFrame){tm_timeline_ref(timeline), *view, area,
                             g_array_new(FALSE, FALSE, sizeof(TmTrack))};
  g_array_append_vals(frame->tracks, timeline->tracks->data, timeline->tracks->len);
  frame->is_low =
      area.height < (frame->tracks->len + 1) * ROOMY_LINES_PER_TRACK * painter->line_height;
  frame->line_height = painter->line_height;
  measure_tracks(frame, painter);
  place_tracks(frame, painter);
  frame->x = tm_axis_horizontal(frame->plots, view->range.start, view->range.end,
                                view->by_number ? TM_UNIT_COUNT : TM_UNIT_INSTANT);
  if (timeline->day_title && !view->by_number)
    frame->x.started_at = timeline->session->started_at;
  tm_gc_bars_init(&frame->bars, timeline, &frame->x, view->by_number,
                  tm_focus_id(view->focus, TM_FOCUS_GC));
  frame->shades = tm_shades_find(timeline, &frame->x, view->by_number, SHADE_STEP,
                                 timeline->scope.process, timeline->gaps);
  return frame;
}

void tm_timeline_frame_free(TmTimelineFrame *frame)
{
  tm_gc_bars_clear(&frame->bars);
  g_array_unref(frame->shades);
  g_array_unref(frame->tracks);
  tm_timeline_unref(frame->timeline);
  g_free(frame);
}

double tm_timeline_frame_time(const TmTimelineFrame *frame, double pixel)
{
  return tm_timeline_time_at(frame->timeline, frame->view.by_number,
                             tm_axis_to_value(&frame->x, pixel));
}

double tm_timeline_frame_pixel(const TmTimelineFrame *frame, double time)
{
  if (!frame->view.by_number)
    return tm_axis_to_pixel(&frame->x, time);
  double low = frame->x.min_px - 1, high = frame->x.max_px + 1;
  while (high - low > 0.25) {
    double middle = (low + high) / 2;
    *(tm_timeline_frame_time(frame, middle) < time ? &low : &high) = middle;
  }
  return high;
}

static double axis_y(const TmTimelineFrame *frame)
{
  return frame->plots.y + frame->plots.height;
}

void tm_timeline_frame_clip(const TmTimelineFrame *frame, TmPainter *painter)
{
  TmRect area = frame->area;
  if (frame->overflow > 0)
    tm_paint_clip(painter, (TmRect){area.x, area.y, area.width, axis_y(frame) - area.y});
  else
    cairo_save(painter->cr);
}

void tm_timeline_frame_paint(const TmTimelineFrame *frame, TmPainter *painter)
{
  tm_timeline_frame_clip(frame, painter);
  for (guint i = 0; i < frame->tracks->len; i++) {
    const TmTrack *track = tm_timeline_frame_track(frame, i);
    if (track->plot.y + track->plot.height <= frame->area.y ||
        track->plot.y - title_height(frame, painter) >= axis_y(frame))
      continue;
    if (track->kind->is_shaded)
      tm_paint_shades(painter, frame->shades, track->plot);
    track->kind->paint(track, frame, painter);
  }
  cairo_restore(painter->cr);
  tm_paint_x_axis(painter, &frame->x, frame->plots, x_title(frame));
}

const TmTrack *tm_timeline_frame_track_at(const TmTimelineFrame *frame, double y)
{
  for (guint i = frame->tracks->len; y < axis_y(frame) && i-- > 0;)
    if (y >= tm_timeline_frame_track(frame, i)->plot.y)
      return tm_timeline_frame_track(frame, i);
  return NULL;
}

TmHit tm_timeline_frame_hit(const TmTimelineFrame *frame, double x, double y)
{
  TmHit hit = {.process = TM_NONE, .card = tm_card_new()};
  const TmTrack *track = tm_timeline_frame_track_at(frame, y);
  if (track && track->kind->hit)
    track->kind->hit(track, frame, x, y, &hit);
  if (track && track->kind->is_shaded)
    tm_card_add_shade(hit.card, frame->shades, x);
  return hit;
}

/* Each of these returns whether it moved anything. */
static gboolean scroll_list(const TmTimelineFrame *frame, TmTimelineView *view, int steps)
{
  double before = view->scroll;
  view->scroll = CLAMP(before + steps * PIXELS_PER_STEP, 0, frame->overflow);
  return view->scroll != before;
}

static gboolean scroll_rows(const TmTimelineFrame *frame, TmTimelineView *view, const TmTrack *only,
                            int steps)
{
  for (guint i = 0; i < frame->tracks->len; i++) {
    const TmTrack *track = tm_timeline_frame_track(frame, i);
    int before = (int)view->first_rows[track->place];
    int after = CLAMP(before + steps, 0, (int)(track->size.n_rows - track->size.n_rows_shown));
    if ((!only || track == only) && after != before) {
      view->first_rows[track->place] = after;
      return TRUE;
    }
  }
  return FALSE;
}

void tm_timeline_frame_scroll(const TmTimelineFrame *frame, TmTimelineView *view,
                              const TmTrack *track, int steps)
{
  if (steps > 0 && !scroll_list(frame, view, steps))
    scroll_rows(frame, view, track, steps);
  else if (steps < 0 && !scroll_rows(frame, view, track, steps))
    scroll_list(frame, view, steps);
}

TmRect tm_paint_track_title(const TmTrack *track, const TmTimelineFrame *frame, TmPainter *painter,
                            const char *title, const char *remark)
{
  /* Packed close, it would run into the lowest label of the track above. */
  double left = frame->is_low ? track->plot.x : frame->area.x + TITLE_INDENT;
  double right = track->plot.x + track->plot.width;
  double y = track->plot.y - painter->line_height / 2 - (frame->is_low ? 1 : 7);
  left += tm_paint_text(painter, left, y, title,
                        (TmTextStyle){.bold = TRUE, .max_width = MAX(right - left, 1)});
  left += TITLE_GAP;
  if (remark && right - left > 4 * painter->line_height)
    right -= TITLE_GAP + tm_paint_text(painter, right, y, remark,
                                       (TmTextStyle){TM_ALIGN_RIGHT, &painter->theme->dim_text,
                                                     .max_width = right - left});
  return (TmRect){left, y - painter->line_height / 2, right - left, painter->line_height};
}

static void paint_scroll_position(const TmTrack *track, TmPainter *painter)
{
  TmRect plot = track->plot;
  TmTrackSize size = track->size;
  double height = MAX(plot.height * size.n_rows_shown / size.n_rows, 8);
  double y = (plot.height - height) * track->first_row / (size.n_rows - size.n_rows_shown);
  tm_path_rounded_rect(painter->cr, (TmRect){plot.x + plot.width + 6, plot.y + y, 4, height}, 2);
  tm_paint_fill(painter, painter->theme->axis);
}

TmRect tm_paint_rows_title(const TmTrack *track, const TmTimelineFrame *frame, TmPainter *painter,
                           const char *title)
{
  g_autofree char *remark = NULL;
  if (track->size.n_rows_shown < track->size.n_rows) {
    g_autofree char *from = tm_format_value(track->first_row + 1, TM_UNIT_COUNT);
    g_autofree char *to =
        tm_format_value(track->first_row + track->size.n_rows_shown, TM_UNIT_COUNT);
    g_autofree char *all = tm_format_value(track->size.n_rows, TM_UNIT_COUNT);
    remark = g_strdup_printf(_("%s to %s of %s"), from, to, all);
    paint_scroll_position(track, painter);
  }
  return tm_paint_track_title(track, frame, painter, title, remark);
}
