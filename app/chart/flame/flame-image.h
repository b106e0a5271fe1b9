#pragma once

#include "chart/flame/flame.h"
#include "chart/image.h"

typedef struct {
  TmFlame *flame;
  const char *caption;
} TmFlameFigure;

/* Appends a sentence, made safe to draw. */
void tm_flame_caption_add(GString *text, const char *sentence);

/* Whole flame graphs, one beneath the other, each under its caption. */
gboolean tm_flame_write_figures(FILE *stream, TmImageFormat format, const TmFlameFigure *figures,
                                guint n_figures, GError **error);

/* The whole flame graph, under a line that says what it covers. `profile` must have a tree. */
gboolean tm_flame_write_image(FILE *stream, TmImageFormat format, TmProfile *profile,
                              GError **error);
