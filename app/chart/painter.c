#include "chart/painter.h"

#include <math.h>

#define FILE_FONT "Cantarell, Sans"
#define FILE_FONT_PIXELS 12.5
/* Of the widget's font: the size of libadwaita's captions. */
#define WIDGET_FONT_SCALE 0.85

static PangoFontDescription *choose_font(PangoContext *context)
{
  if (!context) {
    PangoFontDescription *font = pango_font_description_from_string(FILE_FONT);
    pango_font_description_set_absolute_size(font, FILE_FONT_PIXELS * PANGO_SCALE);
    return font;
  }
  PangoFontDescription *font =
      pango_font_description_copy(pango_context_get_font_description(context));
  int size = (int)(pango_font_description_get_size(font) * WIDGET_FONT_SCALE);
  if (pango_font_description_get_size_is_absolute(font))
    pango_font_description_set_absolute_size(font, size);
  else
    pango_font_description_set_size(font, size);
  return font;
}

static void set_line(TmPainter *painter, const char *text, gboolean bold, double max_width)
{
  PangoLayout *layout = painter->layout;
  pango_layout_set_font_description(layout, bold ? painter->bold : painter->regular);
  pango_layout_set_single_paragraph_mode(layout, TRUE);
  pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_END);
  pango_layout_set_width(layout, max_width > 0 ? (int)(MIN(max_width, 1e5) * PANGO_SCALE) : -1);
  pango_layout_set_text(layout, text, -1);
}

static PangoRectangle measure(TmPainter *painter)
{
  PangoRectangle extent;
  pango_layout_get_pixel_extents(painter->layout, NULL, &extent);
  return extent;
}

void tm_painter_init(TmPainter *painter, cairo_t *cr, const TmTheme *theme, PangoContext *context)
{
  *painter = (TmPainter){.cr = cr, .theme = theme, .regular = choose_font(context)};
  painter->layout = context ? pango_layout_new(context) : pango_cairo_create_layout(cr);
  pango_layout_set_auto_dir(painter->layout, FALSE);
  pango_layout_set_wrap(painter->layout, PANGO_WRAP_WORD_CHAR);
  painter->bold = pango_font_description_copy(painter->regular);
  pango_font_description_set_weight(painter->bold, PANGO_WEIGHT_BOLD);
  set_line(painter, "0", FALSE, 0);
  painter->line_height = measure(painter).height;
}

void tm_painter_clear(TmPainter *painter)
{
  g_clear_object(&painter->layout);
  g_clear_pointer(&painter->regular, pango_font_description_free);
  g_clear_pointer(&painter->bold, pango_font_description_free);
}

static void show_layout(TmPainter *painter, double x, double y, TmColor color)
{
  tm_paint_set_color(painter, color);
  cairo_move_to(painter->cr, round(x), round(y));
  pango_cairo_show_layout(painter->cr, painter->layout);
  cairo_new_path(painter->cr);
}

double tm_paint_text(TmPainter *painter, double x, double y, const char *text, TmTextStyle style)
{
  set_line(painter, text, style.bold, style.max_width);
  PangoRectangle extent = measure(painter);
  double before = style.align == TM_ALIGN_LEFT ? 0 : style.align == TM_ALIGN_CENTER ? 0.5 : 1;
  show_layout(painter, x - extent.x - extent.width * before, y - extent.height / 2.0,
              style.color ? *style.color : painter->theme->text);
  return extent.width;
}

double tm_text_width(TmPainter *painter, const char *text, gboolean bold)
{
  set_line(painter, text, bold, 0);
  return measure(painter).width;
}

double tm_paragraph_height(TmPainter *painter, double width, const char *text)
{
  set_line(painter, text, FALSE, MAX(width, 1));
  pango_layout_set_single_paragraph_mode(painter->layout, FALSE);
  pango_layout_set_ellipsize(painter->layout, PANGO_ELLIPSIZE_NONE);
  return measure(painter).height;
}

double tm_paint_paragraph(TmPainter *painter, double x, double y, double width, const char *text,
                          TmColor color)
{
  double height = tm_paragraph_height(painter, width, text);
  show_layout(painter, x, y, color);
  return height;
}

void tm_paint_set_color(TmPainter *painter, TmColor color)
{
  cairo_set_source_rgba(painter->cr, color.red, color.green, color.blue, color.alpha);
}

void tm_paint_fill(TmPainter *painter, TmColor color)
{
  tm_paint_set_color(painter, color);
  cairo_fill(painter->cr);
}

void tm_paint_stroke(TmPainter *painter, TmColor color, double width)
{
  tm_paint_set_color(painter, color);
  cairo_set_line_width(painter->cr, width);
  cairo_stroke(painter->cr);
}

void tm_paint_rect(TmPainter *painter, TmRect rect, TmColor color)
{
  cairo_rectangle(painter->cr, rect.x, rect.y, rect.width, rect.height);
  tm_paint_fill(painter, color);
}

void tm_paint_clip(TmPainter *painter, TmRect rect)
{
  cairo_save(painter->cr);
  cairo_rectangle(painter->cr, rect.x, rect.y, rect.width, rect.height);
  cairo_clip(painter->cr);
}

void tm_path_rounded_rect(cairo_t *cr, TmRect rect, double radius)
{
  radius = MIN(radius, MIN(rect.width, rect.height) / 2);
  double left = rect.x + radius;
  double right = rect.x + rect.width - radius;
  double top = rect.y + radius;
  double bottom = rect.y + rect.height - radius;
  cairo_new_sub_path(cr);
  cairo_arc(cr, right, top, radius, -G_PI_2, 0);
  cairo_arc(cr, right, bottom, radius, 0, G_PI_2);
  cairo_arc(cr, left, bottom, radius, G_PI_2, G_PI);
  cairo_arc(cr, left, top, radius, G_PI, 3 * G_PI_2);
  cairo_close_path(cr);
}
