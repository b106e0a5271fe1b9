/* Made-up recordings for the timeline's tests, and pictures of them. */
#pragma once

#include "chart/timeline/frame.h"

/* The one collection that is far longer than the rest. */
#define SAMPLE_SPIKE_SECONDS 0.5
#define SAMPLE_SPIKE_ROW(n_collections) ((n_collections) / 3 + 1)

/* Collections 10 ms apart, taking turns among the processes, each with two stalls and inside a
 * call of one collector. Not yet finished. */
TmSession *sample_recording(guint32 n_collections, guint n_processes);

/* Adds to a finished recording, up to that many collections. The first collection and the last of
 * each process are left unfinished, with figures that the next snapshot will not have. */
void sample_grow(TmSession *session, guint32 n_collections);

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
gboolean picture_has_color(Picture *picture, double x, double y, TmColor color);
