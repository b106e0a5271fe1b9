/* Text and simple shapes on a cairo_t. Text is never read as markup. */
#pragma once

#include "chart/theme.h"

#include <pango/pangocairo.h>

typedef struct {
  double x, y, width, height;
} TmRect;

typedef struct {
  cairo_t *cr; /* borrowed */
  const TmTheme *theme;
  double line_height;
  PangoLayout *layout;
  PangoFontDescription *regular, *bold;
} TmPainter;

typedef enum {
  TM_ALIGN_LEFT,
  TM_ALIGN_CENTER,
  TM_ALIGN_RIGHT,
} TmAlign;

/* The zero value is left-aligned text of any length, in the theme's text colour. */
typedef struct {
  TmAlign align;
  const TmColor *color;
  gboolean bold;
  double max_width; /* longer text is ellipsized */
} TmTextStyle;

/* A widget passes its Pango context, for the user's font; NULL gives the font of image files. */
void tm_painter_init(TmPainter *painter, cairo_t *cr, const TmTheme *theme, PangoContext *context);
void tm_painter_clear(TmPainter *painter);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TmPainter, tm_painter_clear)

/* Draws one line whose middle is at `y`, and returns its width. */
double tm_paint_text(TmPainter *painter, double x, double y, const char *text, TmTextStyle style);
double tm_text_width(TmPainter *painter, const char *text, gboolean bold);

/* Draws wrapped text downwards from `y`, and returns its height. */
double tm_paint_paragraph(TmPainter *painter, double x, double y, double width, const char *text,
                          TmColor color);
double tm_paragraph_height(TmPainter *painter, double width, const char *text);

void tm_paint_set_color(TmPainter *painter, TmColor color);
void tm_paint_rect(TmPainter *painter, TmRect rect, TmColor color);

/* These use up the current path. */
void tm_paint_fill(TmPainter *painter, TmColor color);
void tm_paint_stroke(TmPainter *painter, TmColor color, double width);

/* Saves the cairo state: end with cairo_restore(). */
void tm_paint_clip(TmPainter *painter, TmRect rect);
void tm_path_rounded_rect(cairo_t *cr, TmRect rect, double radius);
