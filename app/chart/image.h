/* Writes any drawing as an image file. */
#pragma once

#include "chart/painter.h"

#include <stdio.h>

typedef enum {
  TM_IMAGE_PNG,
  TM_IMAGE_SVG,
  TM_IMAGE_PDF,
} TmImageFormat;

/* Also the file name endings; indexed by TmImageFormat and NULL-ended. */
extern const char *const TM_IMAGE_FORMAT_IDS[];

#define TM_IMAGE_MAX_SIDE 8192

/* The format that a file name's ending asks for, in any letter case, or -1. */
int tm_image_format_for_path(const char *path);

typedef void TmDrawFunc(TmPainter *painter, TmRect area, gpointer data);

/* `draw` paints over the theme's background. Any thread may call this. A failed write is left for
 * the stream's owner to find with ferror(). */
gboolean tm_image_write(FILE *stream, TmImageFormat format, int width, int height,
                        const TmTheme *theme, TmDrawFunc *draw, gpointer data, GError **error);
