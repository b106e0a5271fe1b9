#include "chart/timeline/card.h"

#include "core/hosts.h"

#include <glib/gi18n.h>

#define CARD_PADDING 10
#define CARD_OFFSET 16
#define MAX_CARD_WIDTH 360
#define PARAGRAPH_WIDTH 250
#define SWATCH_ROOM (TM_SWATCH_SIZE + 6)

static void clear_line(gpointer data)
{
  TmCardLine *line = data;
  g_free(line->label);
  g_free(line->value);
}

GArray *tm_card_new(void)
{
  GArray *card = g_array_new(FALSE, FALSE, sizeof(TmCardLine));
  g_array_set_clear_func(card, clear_line);
  return card;
}

void tm_card_add_text(GArray *card, char *text)
{
  TmCardLine line = {TM_N_SERIES, text};
  g_array_append_val(card, line);
}

void tm_card_add_paragraph(GArray *card, const char *text)
{
  TmCardLine line = {TM_N_SERIES, g_strdup(text), .wraps = TRUE};
  g_array_append_val(card, line);
}

void tm_card_add_figure(GArray *card, TmSeries series, const char *label, double value, TmUnit unit)
{
  TmCardLine line = {series, g_strdup(label), tm_format_value(value, unit)};
  g_array_append_val(card, line);
}

void tm_card_add_time_of_day(GArray *card, const TmSession *session, double time)
{
  if (!tm_session_is_merged(session))
    return;
  TmCardLine line = {TM_N_SERIES, g_strdup(_("Time of day")),
                     tm_format_time_of_day(session->started_at, time, 3)};
  g_array_append_val(card, line);
}

void tm_card_add_colored(GArray *card, TmColorRole role, const char *label, double value,
                         TmUnit unit)
{
  TmCardLine line = {TM_N_SERIES, g_strdup(label), tm_format_value(value, unit), .is_colored = TRUE,
                     .role = role};
  g_array_append_val(card, line);
}

static double height_of(TmPainter *painter, const TmCardLine *line, double box_width)
{
  return line->wraps ? tm_paragraph_height(painter, box_width - 2 * CARD_PADDING, line->label) + 4
                     : painter->line_height + 1;
}

static TmRect place_card(TmPainter *painter, const GArray *card, TmRect area, double x, double y)
{
  TmRect box = {.height = 2 * CARD_PADDING - 4};
  for (guint i = 0; i < card->len; i++) {
    const TmCardLine *line = &g_array_index(card, TmCardLine, i);
    double width = tm_text_width(painter, line->label, i == 0);
    if (line->wraps)
      width = MIN(width, PARAGRAPH_WIDTH);
    if (line->value)
      width += SWATCH_ROOM + 2 * CARD_PADDING + tm_text_width(painter, line->value, FALSE);
    box.width = MAX(box.width, MIN(width + 2 * CARD_PADDING + 1, MAX_CARD_WIDTH));
  }
  box.width = MIN(box.width, MAX(area.width - 4, 4 * CARD_PADDING));
  for (guint i = 0; i < card->len; i++)
    box.height += height_of(painter, &g_array_index(card, TmCardLine, i), box.width);
  gboolean fits_right = x + CARD_OFFSET + box.width < area.x + area.width;
  box.x = round(MAX(fits_right ? x + CARD_OFFSET : x - CARD_OFFSET - box.width, area.x + 2));
  box.y = round(MAX(MIN(y - box.height / 2, area.y + area.height - box.height - 4), area.y + 2));
  return box;
}

static void paint_box(TmPainter *painter, TmRect box)
{
  for (int spread = 3; spread > 0; spread--) {
    tm_path_rounded_rect(painter->cr,
                         (TmRect){box.x - spread, box.y - spread + 1, box.width + 2 * spread,
                                  box.height + 2 * spread},
                         8 + spread);
    tm_paint_fill(painter, (TmColor){0, 0, 0, 0.04});
  }
  tm_path_rounded_rect(painter->cr, (TmRect){box.x + 0.5, box.y + 0.5, box.width, box.height}, 8);
  tm_paint_set_color(painter, painter->theme->card);
  cairo_fill_preserve(painter->cr);
  tm_paint_stroke(painter, painter->theme->axis, 1);
}

void tm_paint_card(TmPainter *painter, const GArray *card, const TmSeriesMap *map, TmRect area,
                   double x, double y)
{
  const TmTheme *theme = painter->theme;
  if (card->len == 0)
    return;

  TmRect box = place_card(painter, card, area, x, y);
  paint_box(painter, box);
  double left = box.x + CARD_PADDING;
  double bottom = box.y + CARD_PADDING - 2;
  for (guint i = 0; i < card->len; i++) {
    const TmCardLine *line = &g_array_index(card, TmCardLine, i);
    double top = bottom;
    bottom += height_of(painter, line, box.width);
    double middle = (top + bottom) / 2;
    if (line->wraps) {
      tm_paint_paragraph(painter, left, top + 2, box.width - 2 * CARD_PADDING, line->label,
                         theme->text);
      continue;
    }
    if (!line->value) {
      tm_paint_text(painter, left, middle, line->label,
                    (TmTextStyle){.color = i ? &theme->dim_text : NULL,
                                  .bold = i == 0,
                                  .max_width = box.width - 2 * CARD_PADDING});
      continue;
    }
    if (line->is_colored)
      tm_paint_rect(painter, (TmRect){left + 2, round(middle) - 5, 10, 10},
                    theme->roles[line->role]);
    if (line->series != TM_N_SERIES)
      tm_paint_swatch(painter, map, line->series, left + TM_SWATCH_SIZE / 2, middle);
    tm_paint_text(painter, left + SWATCH_ROOM, middle, line->label, (TmTextStyle){0});
    tm_paint_text(painter, box.x + box.width - CARD_PADDING, middle, line->value,
                  (TmTextStyle){TM_ALIGN_RIGHT});
  }
}
