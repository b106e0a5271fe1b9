#include "chart/flame/flame-image.h"

#include "analysis/gc-wording.h"
#include "analysis/profile/view-notes.h"
#include "chart/flame/flame.h"
#include "core/method-name.h"

#include <glib/gi18n.h>

enum {
  WIDTH = 1200,
  MARGIN = 12,
  INNER_WIDTH = WIDTH - 2 * MARGIN,
  ROW_HEIGHT = 20,
  MAX_ROWS = 200,
};

typedef struct {
  TmFlame *flame;
  const char *caption;
  guint rows;
} Picture;

static void add_sentence(GString *text, const char *sentence)
{
  g_autofree char *printable = tm_printable_text(sentence);
  g_string_append_printf(text, "%s%s", text->len ? " " : "", printable);
}

/* A picture is passed on without its session, so it has to say what it leaves out. */
static void describe_part(GString *text, const TmStackView *view)
{
  const TmSession *session = view->session;
  if (!session->complete && !session->growing)
    add_sentence(text, session->is_part ? _("This is part of a longer recording.")
                                        : _("The data was cut short."));
  if (tm_scope_has_range(&view->scope) || view->scope.process != TM_NONE ||
      view->scope.thread != TM_NONE)
    add_sentence(text, _("This shows only a part of the session."));
  if (view->scope.process != TM_NONE) {
    g_autofree char *name = tm_process_name(session, view->scope.process);
    g_autofree char *sentence = g_strdup_printf(_("Process: %s."), name);
    add_sentence(text, sentence);
  }
  if (view->scope.thread != TM_NONE) {
    g_autofree char *sentence =
        g_strdup_printf(_("Thread: %s."), tm_session_thread(session, view->scope.thread)->name);
    add_sentence(text, sentence);
  }
}

static char *write_caption(const TmProfile *profile, gboolean is_cut_off)
{
  GString *text = g_string_new(NULL);
  if (profile->view->threads->len == 0)
    add_sentence(text, tm_describe_emptiness(profile->view));
  describe_part(text, profile->view);
  g_autofree char *focus = tm_describe_focus(profile->view, tm_format_value);
  if (focus)
    add_sentence(text, focus);
  g_autofree char *summary = tm_profile_describe(profile);
  add_sentence(text, summary);
  if (is_cut_off)
    add_sentence(text, _("The deepest frames are cut off."));
  return g_string_free(text, FALSE);
}

static int measure_caption(const char *caption, const TmTheme *theme)
{
  cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, 1, 1);
  cairo_t *cr = cairo_create(surface);
  TmPainter painter;
  tm_painter_init(&painter, cr, theme, NULL);
  double height = tm_paragraph_height(&painter, INNER_WIDTH, caption);
  tm_painter_clear(&painter);
  cairo_destroy(cr);
  cairo_surface_destroy(surface);
  return (int)ceil(height);
}

static void draw(TmPainter *painter, TmRect area, gpointer data)
{
  const Picture *picture = data;
  tm_paint_paragraph(painter, MARGIN, MARGIN, INNER_WIDTH, picture->caption, painter->theme->text);
  if (picture->rows == 0)
    return;
  TmFlameViewport viewport = {INNER_WIDTH, picture->rows * ROW_HEIGHT - 1, ROW_HEIGHT};
  double top = area.height - MARGIN - picture->rows * ROW_HEIGHT;
  tm_flame_draw_legend(picture->flame, painter, MARGIN, top - (ROW_HEIGHT + MARGIN) / 2.0);
  cairo_translate(painter->cr, MARGIN, top);
  tm_flame_draw(picture->flame, painter, viewport);
}

gboolean tm_flame_write_image(FILE *stream, TmImageFormat format, TmProfile *profile,
                              GError **error)
{
  const TmTheme *theme = tm_theme_get(FALSE, FALSE);
  g_autoptr(TmFlame) flame = tm_flame_new(profile);
  guint rows = profile->view->threads->len > 0 ? tm_flame_count_rows(flame, INNER_WIDTH) : 0;
  g_autofree char *caption = write_caption(profile, rows > MAX_ROWS);
  Picture picture = {flame, caption, MIN(rows, MAX_ROWS)};
  int height = measure_caption(caption, theme) + (int)(picture.rows + 1) * ROW_HEIGHT + 3 * MARGIN;
  return tm_image_write(stream, format, WIDTH, MIN(height, TM_IMAGE_MAX_SIDE), theme, draw,
                        &picture, error);
}
