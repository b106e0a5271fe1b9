/* Writes any drawing as an image file. */
#pragma once

#include "chart/image-format.h"
#include "chart/painter.h"

#include <stdio.h>

typedef void TmDrawFunc(TmPainter *painter, TmRect area, gpointer data);

/* `draw` paints over the theme's background. Any thread may call this. A failed write is left for
 * the stream's owner to find with ferror(). */
gboolean tm_image_write(FILE *stream, TmImageFormat format, int width, int height,
                        const TmTheme *theme, TmDrawFunc *draw, gpointer data, GError **error);
