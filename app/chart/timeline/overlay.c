#include "chart/timeline/overlay.h"

/* Fading what is left out keeps the selected bars in their own colours. */
static void paint_selection_on(TmPainter *painter, TmRect plot, double left, double right)
{
  const TmTheme *theme = painter->theme;
  TmColor veil = tm_color_with_alpha(theme->background, theme->high_contrast ? 0.35 : 0.55);
  double end = plot.x + plot.width;
  tm_paint_clip(painter, plot);
  tm_paint_rect(painter, (TmRect){plot.x, plot.y, MAX(left - plot.x, 0), plot.height}, veil);
  tm_paint_rect(painter, (TmRect){right, plot.y, MAX(end - right, 0), plot.height}, veil);
  tm_paint_rect(painter, (TmRect){left, plot.y, right - left, plot.height},
                tm_color_with_alpha(theme->accent, 0.06));
  tm_paint_rect(painter, (TmRect){left, plot.y, 1, plot.height}, theme->accent);
  tm_paint_rect(painter, (TmRect){right - 1, plot.y, 1, plot.height}, theme->accent);
  cairo_restore(painter->cr);
}

void tm_paint_selection(const TmTimelineFrame *frame, TmPainter *painter, TmInterval range)
{
  double left = round(tm_axis_to_pixel(&frame->x, range.start));
  double right = round(tm_axis_to_pixel(&frame->x, range.end));
  tm_timeline_frame_clip(frame, painter);
  for (guint i = 0; i < frame->tracks->len; i++)
    paint_selection_on(painter, tm_timeline_frame_track(frame, i)->plot, left,
                       MAX(right, left + 1));
  cairo_restore(painter->cr);
}

/* Through every track, so that the GCs that it met are seen. */
static void highlight_request(const TmTimelineFrame *frame, TmPainter *painter, guint32 row,
                              TmColor color)
{
  const TmSlice *request = tm_slice_at(frame->timeline->session->slices[TM_SLICE_REQUEST], row);
  double left = floor(tm_timeline_frame_pixel(frame, request->start));
  double width = MAX(round(tm_timeline_frame_pixel(frame, request->end)) - left, 2);
  for (guint i = 0; i < frame->tracks->len; i++) {
    TmRect plot = tm_timeline_frame_track(frame, i)->plot;
    tm_paint_clip(painter, plot);
    tm_paint_rect(painter, (TmRect){left, plot.y, width, plot.height},
                  tm_color_with_alpha(color, color.alpha * (width > 8 ? 0.5 : 1)));
    cairo_restore(painter->cr);
  }
}

void tm_paint_highlight(const TmTimelineFrame *frame, TmPainter *painter, TmFocus focus,
                        TmColor color)
{
  tm_timeline_frame_clip(frame, painter);
  if (focus.kind == TM_FOCUS_REQUEST)
    highlight_request(frame, painter, focus.id, color);
  for (guint i = 0; i < frame->tracks->len; i++) {
    const TmTrack *track = tm_timeline_frame_track(frame, i);
    if (track->kind->highlight)
      track->kind->highlight(track, frame, painter, focus, color);
  }
  cairo_restore(painter->cr);
}

/* Through every track, so that the eye can follow one GC from lane to lane. */
static void paint_cursor_line(const TmTimelineFrame *frame, TmPainter *painter, guint32 row)
{
  double x = tm_gc_bars_middle(&frame->bars, row);
  if (isnan(x) || tm_gc_bars_is_opened(&frame->bars, row))
    return;
  for (guint i = 0; i < frame->tracks->len; i++) {
    TmRect plot = tm_timeline_frame_track(frame, i)->plot;
    tm_paint_rect(painter, (TmRect){floor(x), plot.y, 1, plot.height},
                  tm_color_with_alpha(painter->theme->text, 0.45));
  }
}

void tm_paint_cursor(const TmTimelineFrame *frame, TmPainter *painter, TmFocus focus)
{
  tm_timeline_frame_clip(frame, painter);
  paint_cursor_line(frame, painter, tm_focus_id(focus, TM_FOCUS_GC));
  for (guint i = 0; i < frame->tracks->len; i++) {
    const TmTrack *track = tm_timeline_frame_track(frame, i);
    if (track->kind->read_out)
      track->kind->read_out(track, frame, painter, focus);
  }
  cairo_restore(painter->cr);
}
