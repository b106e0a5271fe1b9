/* The timeline as an image file, with a title, a legend and notes. */
#pragma once

#include "chart/image.h"
#include "chart/timeline/series.h"
#include "core/scope.h"

#define TM_TIMELINE_MIN_WIDTH 480
#define TM_TIMELINE_MIN_HEIGHT 360

/* `options` may be NULL. Fails with TM_ERROR_UNAVAILABLE for a session without GC data. Any thread
 * may call this. */
gboolean tm_timeline_write_image(FILE *stream, TmImageFormat format, TmSession *session,
                                 const TmScope *scope, const TmTimelineImage *options,
                                 GError **error);
