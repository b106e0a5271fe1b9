#include "chart/memory/bands.h"
#include "chart/timeline/card.h"

#include <glib/gi18n.h>

#define MARGIN 12
#define SWATCH 10
#define KEY_GAP 14
#define LONE_WIDTH 3 /* pixels for a point that has no neighbour */

typedef struct {
  const TmMemoryChart *chart;
  TmPainter *painter;
  TmMemoryBands bands;
  TmRect inner;
  TmAxis x, y;
} Canvas;

typedef enum {
  KEY_BAND,
  KEY_LINE,
  KEY_MARK,
} KeyShape;

/* Where the next key of the legend goes. */
typedef struct {
  TmPainter *painter;
  TmRect area;
  double x, middle;
} Legend;

static void stroke_dashed(TmPainter *painter, TmColor color, double width)
{
  cairo_set_dash(painter->cr, (double[]){4, 3}, 2, 0);
  tm_paint_stroke(painter, color, width);
  cairo_set_dash(painter->cr, NULL, 0, 0);
}

static void paint_pin(TmPainter *painter, double x, double tip, TmColor color)
{
  cairo_move_to(painter->cr, x, tip);
  cairo_rel_line_to(painter->cr, -TM_MEMORY_MARK_SIZE / 2.0, 1 - TM_MEMORY_MARK_SIZE);
  cairo_rel_line_to(painter->cr, TM_MEMORY_MARK_SIZE, 0);
  tm_paint_fill(painter, color);
}

static void paint_key(Legend *legend, KeyShape shape, TmColor color, const char *title)
{
  TmPainter *painter = legend->painter;
  double width = ceil(SWATCH + 5 + tm_text_width(painter, title, FALSE));
  if (legend->x > legend->area.x && legend->x + width > legend->area.x + legend->area.width) {
    legend->x = legend->area.x;
    legend->middle += ceil(painter->line_height);
  }
  double x = legend->x, y = legend->middle;
  if (shape == KEY_BAND) {
    tm_paint_rect(painter, (TmRect){x, y - SWATCH / 2, SWATCH, SWATCH}, color);
  } else if (shape == KEY_MARK) {
    paint_pin(painter, x + SWATCH / 2, y + SWATCH / 2, color);
  } else {
    cairo_move_to(painter->cr, x, y);
    cairo_rel_line_to(painter->cr, SWATCH + 1, 0);
    stroke_dashed(painter, color, 2);
  }
  tm_paint_text(painter, x + SWATCH + 5, y, title, (TmTextStyle){0});
  legend->x += width + KEY_GAP;
}

/* Returns where it ends. */
static double paint_legend(const Canvas *canvas, TmRect area)
{
  TmPainter *painter = canvas->painter;
  const TmTheme *theme = painter->theme;
  TmRect room = {area.x + MARGIN, area.y, area.width - 2 * MARGIN, area.height};
  Legend legend = {painter, room, room.x, round(area.y + painter->line_height / 2 + 4)};
  for (guint i = 0; i < canvas->bands.length; i++) {
    const TmMemoryBand *band = &canvas->bands.bands[i];
    paint_key(&legend, KEY_BAND, theme->roles[band->role], band->title);
  }
  if (canvas->bands.counts_once)
    paint_key(&legend, KEY_LINE, theme->text, tm_memory_counted_once_title());
  if (canvas->chart->marks->len > 0)
    paint_key(&legend, KEY_MARK, theme->dim_text, _("Heap snapshot"));
  return ceil(legend.middle + painter->line_height / 2);
}

static double x_of(const Canvas *canvas, guint index)
{
  return tm_axis_to_pixel(&canvas->x, tm_memory_chart_point(canvas->chart, index)->time);
}

static double total_at(const Canvas *canvas, guint index)
{
  return tm_memory_bands_total(&canvas->bands, tm_memory_chart_point(canvas->chart, index));
}

/* The points from `first` to before `end`, up to the top of the lowest `n_bands`. */
static void trace_stack(const Canvas *canvas, guint first, guint end, guint n_bands)
{
  cairo_t *cr = canvas->painter->cr;
  TmMemoryBands lower = canvas->bands;
  lower.length = n_bands;
  double spread = x_of(canvas, end - 1) - x_of(canvas, first) < 1 ? LONE_WIDTH / 2.0 : 0, y = 0;
  cairo_move_to(cr, x_of(canvas, first) - spread, canvas->y.min_px);
  for (guint i = first; i < end; i++) {
    double top = tm_memory_bands_total(&lower, tm_memory_chart_point(canvas->chart, i));
    y = tm_axis_to_pixel(&canvas->y, fmax(top, 0));
    cairo_line_to(cr, x_of(canvas, i) - spread, y);
  }
  cairo_line_to(cr, x_of(canvas, end - 1) + spread, y);
  cairo_line_to(cr, x_of(canvas, end - 1) + spread, canvas->y.min_px);
  cairo_close_path(cr);
}

/* Each band is painted down to the axis and covered by the next, so no seam shows between them. */
static void paint_bands(const Canvas *canvas)
{
  guint length = canvas->chart->points->len;
  for (guint band = canvas->bands.length; band-- > 0;) {
    for (guint first = 0, end; first < length; first = end + 1) {
      for (end = first; end < length && !isnan(total_at(canvas, end));)
        end++;
      if (end > first)
        trace_stack(canvas, first, end, band + 1);
    }
    tm_paint_fill(canvas->painter, canvas->painter->theme->roles[canvas->bands.bands[band].role]);
  }
}

static void paint_counted_once(const Canvas *canvas)
{
  cairo_t *cr = canvas->painter->cr;
  for (guint i = 0; i < canvas->chart->points->len; i++) {
    double value = tm_memory_chart_point(canvas->chart, i)->proportional;
    if (isnan(value))
      cairo_new_sub_path(cr);
    else
      cairo_line_to(cr, x_of(canvas, i), tm_axis_to_pixel(&canvas->y, value));
  }
  /* Or it would be lost on a band of its own darkness. */
  tm_paint_set_color(canvas->painter, tm_color_with_alpha(canvas->painter->theme->background, 0.7));
  cairo_set_line_width(cr, 3.5);
  cairo_stroke_preserve(cr);
  stroke_dashed(canvas->painter, canvas->painter->theme->text, 1.5);
}

static void paint_rule(const Canvas *canvas, double x, TmColor color)
{
  tm_paint_rect(canvas->painter, (TmRect){floor(x), canvas->inner.y, 1, canvas->inner.height},
                color);
}

/* What lies outside it is veiled. */
static void paint_selection(const Canvas *canvas, TmInterval selection)
{
  if (!isfinite(selection.start) && !isfinite(selection.end))
    return;
  const TmTheme *theme = canvas->painter->theme;
  TmRect inner = canvas->inner;
  const TmAxis *x = &canvas->x;
  double left = floor(tm_axis_to_pixel(x, CLAMP(selection.start, x->min, x->max)));
  double right = floor(tm_axis_to_pixel(x, CLAMP(selection.end, x->min, x->max)));
  TmColor veil = tm_color_with_alpha(theme->background, 0.6);
  tm_paint_rect(canvas->painter, (TmRect){inner.x, inner.y, left - inner.x, inner.height}, veil);
  tm_paint_rect(canvas->painter,
                (TmRect){right, inner.y, inner.x + inner.width - right, inner.height}, veil);
  paint_rule(canvas, left, theme->accent);
  paint_rule(canvas, right, theme->accent);
}

static void paint_marks(const Canvas *canvas, const TmMemoryChartState *state)
{
  const TmTheme *theme = canvas->painter->theme;
  for (int on_top = FALSE; on_top <= TRUE; on_top++)
    for (guint i = 0; i < canvas->chart->marks->len; i++) {
      const TmMemoryMark *mark = &g_array_index(canvas->chart->marks, TmMemoryMark, i);
      gboolean is_chosen = mark->row == state->chosen[0] || mark->row == state->chosen[1];
      if (on_top != (is_chosen || mark->row == state->hovered))
        continue;
      TmColor color = is_chosen ? theme->accent : on_top ? theme->text : theme->dim_text;
      double x = tm_axis_to_pixel(&canvas->x, mark->time);
      if (on_top)
        paint_rule(canvas, x, color);
      paint_pin(canvas->painter, floor(x) + 0.5, canvas->inner.y, color);
    }
}

static void paint_pointed(const Canvas *canvas, TmRect area, const TmMemoryChartState *state)
{
  g_autoptr(GArray) card = tm_memory_chart_card(canvas->chart, state);
  if (card->len == 0)
    return;
  const TmMemoryMark *mark = tm_memory_chart_mark(canvas->chart, state->hovered);
  double x = mark ? tm_axis_to_pixel(&canvas->x, mark->time)
                  : x_of(canvas, tm_memory_chart_nearest(canvas->chart, state->cursor));
  if (!mark)
    paint_rule(canvas, x, canvas->painter->theme->text);
  tm_paint_card(canvas->painter, card, NULL, area, x, canvas->inner.y + canvas->inner.height / 2);
}

static void lay_out(Canvas *canvas, TmRect area, double top)
{
  double left = round(tm_y_axis_width(canvas->painter));
  double bottom = area.y + area.height - round(tm_x_axis_height(canvas->painter, FALSE));
  canvas->inner =
      (TmRect){area.x + left, top, MAX(area.width - left - MARGIN, 1), MAX(bottom - top, 1)};
  double highest = NAN;
  for (guint i = 0; i < canvas->chart->points->len; i++)
    highest = fmax(highest, total_at(canvas, i));
  canvas->x = tm_memory_chart_x_axis(canvas->chart, canvas->inner);
  canvas->y = tm_axis_vertical(canvas->inner, NAN, highest, canvas->bands.unit, FALSE);
}

TmRect tm_memory_chart_paint(const TmMemoryChart *chart, TmPainter *painter, TmRect area,
                             const TmMemoryChartState *state)
{
  if (chart->points->len == 0) {
    g_autofree char *text = tm_memory_chart_describe(chart, &TM_MEMORY_CHART_PLAIN);
    tm_paint_text(painter, area.x + area.width / 2, area.y + area.height / 2, text,
                  (TmTextStyle){TM_ALIGN_CENTER, &painter->theme->dim_text,
                                .max_width = MAX(area.width - 2 * MARGIN, 1)});
    return area;
  }
  Canvas canvas = {chart, painter, tm_memory_bands(chart, state->view)};
  lay_out(&canvas, area, paint_legend(&canvas, area) + TM_MEMORY_MARK_SIZE + 2);
  tm_paint_y_axis(painter, &canvas.y, canvas.inner);
  paint_bands(&canvas);
  if (canvas.bands.counts_once)
    paint_counted_once(&canvas);
  paint_selection(&canvas, state->selection);
  tm_paint_x_axis(painter, &canvas.x, canvas.inner, NULL);
  paint_marks(&canvas, state);
  paint_pointed(&canvas, area, state);
  return canvas.inner;
}
