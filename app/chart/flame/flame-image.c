#include "chart/flame/flame-image.h"

#include "analysis/gc-wording.h"
#include "analysis/profile/view-notes.h"
#include "core/method-name.h"

#include <glib/gi18n.h>

enum {
  WIDTH = 1200,
  MARGIN = 12,
  INNER_WIDTH = WIDTH - 2 * MARGIN,
  ROW_HEIGHT = 20,
  MAX_ROWS = 200,
  MAX_ROWS_IN_ALL = 390, /* with the captions, within TM_IMAGE_MAX_SIDE */
};

typedef struct {
  TmFlame *flame;
  char *caption;
  guint rows;
  int height;
} Picture;

void tm_flame_caption_add(GString *text, const char *sentence)
{
  g_autofree char *printable = tm_printable_text(sentence);
  g_string_append_printf(text, "%s%s", text->len ? " " : "", printable);
}

/* A picture is passed on without its session, so it has to say what it leaves out. */
static void describe_part(GString *text, const TmStackView *view)
{
  const TmSession *session = view->session;
  if ((!session->complete || session->is_part) && !session->growing)
    tm_flame_caption_add(text, session->is_part ? _("This is part of a longer recording.")
                                                : _("The data was cut short."));
  if (tm_scope_has_range(&view->scope) || view->scope.process != TM_NONE ||
      view->scope.thread != TM_NONE)
    tm_flame_caption_add(text, _("This shows only a part of the session."));
  if (view->scope.process != TM_NONE) {
    g_autofree char *name = tm_process_name(session, view->scope.process);
    g_autofree char *sentence = g_strdup_printf(_("Process: %s."), name);
    tm_flame_caption_add(text, sentence);
  }
  if (view->scope.thread != TM_NONE) {
    g_autofree char *sentence =
        g_strdup_printf(_("Thread: %s."), tm_session_thread(session, view->scope.thread)->name);
    tm_flame_caption_add(text, sentence);
  }
}

static char *write_caption(const TmProfile *profile)
{
  GString *text = g_string_new(NULL);
  if (profile->view->threads->len == 0)
    tm_flame_caption_add(text, tm_describe_emptiness(profile->view));
  describe_part(text, profile->view);
  g_autofree char *focus = tm_describe_focus(profile->view, tm_format_value);
  if (focus)
    tm_flame_caption_add(text, focus);
  g_autofree char *summary = tm_profile_describe(profile);
  tm_flame_caption_add(text, summary);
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
  const GArray *pictures = data;
  for (guint i = 0; i < pictures->len; i++) {
    const Picture *picture = &g_array_index(pictures, Picture, i);
    tm_paint_paragraph(painter, MARGIN, MARGIN, INNER_WIDTH, picture->caption,
                       painter->theme->text);
    double top = picture->height - MARGIN - picture->rows * ROW_HEIGHT;
    if (picture->rows > 0)
      tm_flame_draw_legend(picture->flame, painter, MARGIN, top - (ROW_HEIGHT + MARGIN) / 2.0);
    cairo_translate(painter->cr, MARGIN, top);
    if (picture->rows > 0)
      tm_flame_draw(picture->flame, painter,
                    (TmFlameViewport){INNER_WIDTH, picture->rows * ROW_HEIGHT - 1, ROW_HEIGHT});
    cairo_translate(painter->cr, -MARGIN, picture->height - top);
  }
}

static Picture lay_out(const TmFlameFigure *figure, guint max_rows, const TmTheme *theme)
{
  TmFlame *flame = figure->flame;
  guint rows = flame->profile->view->threads->len > 0 ? tm_flame_count_rows(flame, INNER_WIDTH) : 0;
  GString *caption = g_string_new(figure->caption);
  if (rows > max_rows)
    tm_flame_caption_add(caption, _("The deepest frames are cut off."));
  rows = MIN(rows, max_rows);
  int height = measure_caption(caption->str, theme) + (int)(rows + 1) * ROW_HEIGHT + 3 * MARGIN;
  return (Picture){flame, g_string_free(caption, FALSE), rows, height};
}

static void clear_picture(gpointer picture)
{
  g_free(((Picture *)picture)->caption);
}

gboolean tm_flame_write_figures(FILE *stream, TmImageFormat format, const TmFlameFigure *figures,
                                guint n_figures, GError **error)
{
  const TmTheme *theme = tm_theme_get(FALSE, FALSE);
  g_autoptr(GArray) pictures = g_array_new(FALSE, FALSE, sizeof(Picture));
  g_array_set_clear_func(pictures, clear_picture);
  int height = 0;
  for (guint i = 0; i < n_figures; i++) {
    Picture picture = lay_out(&figures[i], MIN(MAX_ROWS, MAX_ROWS_IN_ALL / n_figures), theme);
    g_array_append_val(pictures, picture);
    height += picture.height;
  }
  return tm_image_write(stream, format, WIDTH, MIN(height, TM_IMAGE_MAX_SIDE), theme, draw,
                        pictures, error);
}

gboolean tm_flame_write_image(FILE *stream, TmImageFormat format, TmProfile *profile,
                              GError **error)
{
  g_autoptr(TmFlame) flame = tm_flame_new(profile);
  g_autofree char *caption = write_caption(profile);
  return tm_flame_write_figures(stream, format, &(TmFlameFigure){flame, caption}, 1, error);
}
