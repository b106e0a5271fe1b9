/* One picture of a timeline: where everything lies at one size and zoom. */
#pragma once

#include "chart/timeline/gc-bars.h"
#include "chart/timeline/track.h"
#include "chart/timeline/unrecorded.h"

struct TmTimelineFrame {
  TmTimeline *timeline;
  TmTimelineView view; /* scrolled no further than it can be */
  TmRect area;
  GArray *tracks;  /* TmTrack, placed */
  TmRect plots;    /* from the top of the first to the x axis, as far as they are in view */
  double overflow; /* pixels by which the list is taller than its room */
  gboolean is_low; /* titles are packed closer, to leave room for the plots */
  double line_height;
  TmAxis x;
  TmGcBars bars;
  GArray *shades; /* TmShade */
};

TmTimelineFrame *tm_timeline_frame_new(TmTimeline *timeline, const TmTimelineView *view,
                                       TmPainter *painter, TmRect area);
void tm_timeline_frame_free(TmTimelineFrame *frame);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmTimelineFrame, tm_timeline_frame_free)

static inline TmTrack *tm_timeline_frame_track(const TmTimelineFrame *frame, guint index)
{
  return &g_array_index(frame->tracks, TmTrack, index);
}

void tm_timeline_frame_paint(const TmTimelineFrame *frame, TmPainter *painter);

/* From a pixel to the session's time and back, whatever the axis counts. */
double tm_timeline_frame_time(const TmTimelineFrame *frame, double pixel);
double tm_timeline_frame_pixel(const TmTimelineFrame *frame, double time);

static inline TmInterval tm_timeline_frame_times(const TmTimelineFrame *frame)
{
  return (TmInterval){tm_timeline_frame_time(frame, frame->x.min_px),
                      tm_timeline_frame_time(frame, frame->x.max_px)};
}

/* How tall each plot would be if that many tracks filled the view. For a track's `measure`. */
double tm_timeline_frame_plot_height(const TmTimelineFrame *frame, const TmPainter *painter,
                                     guint n_tracks);

/* Keeps what is painted next to the list's room. End with cairo_restore(). */
void tm_timeline_frame_clip(const TmTimelineFrame *frame, TmPainter *painter);

/* The track at a height, or NULL. */
const TmTrack *tm_timeline_frame_track_at(const TmTimelineFrame *frame, double y);
TmHit tm_timeline_frame_hit(const TmTimelineFrame *frame, double x, double y);

/* Scrolls `view` down, or up if `steps` is negative. Going down, the list moves to its end and then
 * the rows of `track` do, or of any track if that is NULL; going up undoes it. */
void tm_timeline_frame_scroll(const TmTimelineFrame *frame, TmTimelineView *view,
                              const TmTrack *track, int steps);

/* Draws the line above a track, with a `remark` (or NULL) at its right. Returns the room left. */
TmRect tm_paint_track_title(const TmTrack *track, const TmTimelineFrame *frame, TmPainter *painter,
                            const char *title, const char *remark);

/* Likewise for a track of rows, with which of them are in view. */
TmRect tm_paint_rows_title(const TmTrack *track, const TmTimelineFrame *frame, TmPainter *painter,
                           const char *title);
