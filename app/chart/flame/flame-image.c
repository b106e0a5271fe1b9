#include "chart/flame/flame-image.h"

#include "analysis/profile/wording.h"
#include "chart/flame/flame.h"

#include <glib/gi18n.h>

enum {
  WIDTH = 1200,
  MARGIN = 12,
  CAPTION_HEIGHT = 60,
  ROW_HEIGHT = 20,
  MAX_ROWS = (TM_IMAGE_MAX_SIDE / 2 - CAPTION_HEIGHT) / ROW_HEIGHT,
};

static guint count_rows(const TmFlame *flame)
{
  return tm_flame_count_rows(flame, WIDTH - 2 * MARGIN);
}

static void draw(TmPainter *painter, TmRect area, gpointer data)
{
  TmFlame *flame = data;
  g_autofree char *summary = tm_profile_describe(flame->profile);
  g_autofree char *caption =
      g_strjoin(" ", summary,
                count_rows(flame) > MAX_ROWS ? _("The deepest frames are cut off.") : NULL, NULL);
  TmFlameViewport viewport = {area.width - 2 * MARGIN, area.height - CAPTION_HEIGHT, ROW_HEIGHT};
  tm_paint_paragraph(painter, MARGIN, MARGIN, viewport.width, caption, painter->theme->text);
  cairo_translate(painter->cr, MARGIN, CAPTION_HEIGHT);
  tm_flame_draw(flame, painter, viewport);
}

gboolean tm_flame_write_image(FILE *stream, TmImageFormat format, TmProfile *profile,
                              GError **error)
{
  g_autoptr(TmFlame) flame = tm_flame_new(profile);
  int height = CAPTION_HEIGHT + (int)MIN(count_rows(flame), MAX_ROWS) * ROW_HEIGHT + MARGIN;
  return tm_image_write(stream, format, WIDTH, height, tm_theme_get(FALSE, FALSE), draw, flame,
                        error);
}
