/* Thousands of small, opaque rectangles in one colour. Nothing else may draw while one is open. */
#pragma once

#include "chart/painter.h"

typedef struct {
  cairo_t *cr; /* borrowed */
  guint n_in_path;

  /* Where the target is an image, whole pixels are written without cairo; else `pixels` is NULL. */
  guchar *pixels;
  int stride;
  guint32 pixel;
  cairo_matrix_t to_pixels;
  cairo_rectangle_int_t clip;
} TmBatch;

void tm_batch_begin(TmBatch *batch, TmPainter *painter, TmColor color);
void tm_batch_add(TmBatch *batch, double x, double y, double width, double height);
void tm_batch_end(TmBatch *batch);
