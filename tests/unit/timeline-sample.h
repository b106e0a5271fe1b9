/* Made-up recordings for the timeline's tests, and pictures of them. */
#pragma once

#include "chart/timeline/frame.h"

/* The one GC that is far longer than the rest. */
#define SAMPLE_SPIKE_SECONDS 0.5
#define SAMPLE_SPIKE_ROW(n_gcs) ((n_gcs) / 3 + 1)

/* GCs 10 ms apart, taking turns among the processes, each with two stalls and inside a
 * call of one collector. Not yet finished. */
TmSession *sample_recording(guint32 n_gcs, guint n_processes);

/* Adds to a finished recording, up to that many GCs. The first GC and the last of
 * each process are left unfinished, with figures that the next snapshot will not have. */
void sample_grow(TmSession *session, guint32 n_gcs);

typedef struct {
  cairo_surface_t *surface;
  TmPainter painter;
  TmTimelineFrame *frame;
  TmAxis y; /* of the first track */
} Picture;

Picture *picture_new(int width, int height);
void picture_free(Picture *picture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Picture, picture_free)

void picture_draw(Picture *picture, TmTimeline *timeline, TmTimelineView view);
/* The y axis of a track of times. */
TmAxis picture_scale(const Picture *picture, guint track);
gboolean picture_has_color(Picture *picture, double x, double y, TmColor color);
