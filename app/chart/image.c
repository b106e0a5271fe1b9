#include "chart/image.h"

#include "core/error.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <glib/gi18n.h>

static cairo_status_t write_bytes(void *stream, const unsigned char *bytes, unsigned int length)
{
  fwrite(bytes, 1, length, stream);
  return CAIRO_STATUS_SUCCESS;
}

static cairo_surface_t *create_surface(FILE *stream, TmImageFormat format, int width, int height)
{
  if (format == TM_IMAGE_PNG)
    return cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height);
  if (format == TM_IMAGE_PDF)
    return cairo_pdf_surface_create_for_stream(write_bytes, stream, width, height);
  cairo_surface_t *surface =
      cairo_svg_surface_create_for_stream(write_bytes, stream, width, height);
  cairo_svg_surface_set_document_unit(surface, CAIRO_SVG_UNIT_PX);
  return surface;
}

static cairo_status_t paint(cairo_surface_t *surface, TmRect area, const TmTheme *theme,
                            TmDrawFunc *draw, gpointer data)
{
  cairo_t *cr = cairo_create(surface);
  /* A file may be seen on any screen, so its text must not assume one's subpixel order. */
  cairo_font_options_t *options = cairo_font_options_create();
  cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
  cairo_set_font_options(cr, options);
  cairo_font_options_destroy(options);

  g_auto(TmPainter) painter;
  tm_painter_init(&painter, cr, theme, NULL);
  tm_paint_rect(&painter, area, theme->background);
  draw(&painter, area, data);
  cairo_status_t status = cairo_status(cr);
  cairo_destroy(cr);
  return status;
}

gboolean tm_image_write(FILE *stream, TmImageFormat format, int width, int height,
                        const TmTheme *theme, TmDrawFunc *draw, gpointer data, GError **error)
{
  cairo_surface_t *surface = create_surface(stream, format, width, height);
  cairo_status_t status = paint(surface, (TmRect){0, 0, width, height}, theme, draw, data);
  if (status == CAIRO_STATUS_SUCCESS && format == TM_IMAGE_PNG)
    status = cairo_surface_write_to_png_stream(surface, write_bytes, stream);
  cairo_surface_finish(surface);
  if (status == CAIRO_STATUS_SUCCESS)
    status = cairo_surface_status(surface);
  cairo_surface_destroy(surface);

  if (status != CAIRO_STATUS_SUCCESS)
    g_set_error(error, TM_ERROR, TM_ERROR_LIMIT, _("Cannot draw the chart: %s"),
                cairo_status_to_string(status));
  return status == CAIRO_STATUS_SUCCESS;
}
