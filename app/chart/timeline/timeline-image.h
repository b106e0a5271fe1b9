/* The timeline as an image file, with a title, a legend and notes. */
#pragma once

#include "chart/image.h"
#include "chart/timeline/series.h"
#include "core/scope.h"

#define TM_TIMELINE_MIN_WIDTH 480
#define TM_TIMELINE_MIN_HEIGHT 360

/* The zero value gives the defaults. */
typedef struct {
  int width, height; /* the default height is greater in lanes, and with more processes */
  gboolean dark;
  gboolean high_contrast;
  gboolean logarithmic;
  gboolean by_number;
  TmLayout layout;
  TmSeriesSet series;  /* 0 for the usual ones */
  TmSeriesSet flipped; /* with those, the series to show if hidden by default, and the reverse */
  gboolean threads;    /* adds their track, which is never among the usual ones here */
  const char *title;   /* NULL for the recorded command, or the input's format */
} TmTimelineImage;

/* `options` may be NULL. Fails with TM_ERROR_UNAVAILABLE for a session without GC data. Any thread
 * may call this. */
gboolean tm_timeline_write_image(FILE *stream, TmImageFormat format, TmSession *session,
                                 const TmScope *scope, const TmTimelineImage *options,
                                 GError **error);
