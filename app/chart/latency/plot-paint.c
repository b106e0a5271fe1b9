#include "analysis/common.h"
#include "chart/batch.h"
#include "chart/latency/plot.h"
#include "chart/timeline/card.h"

#include <glib/gi18n.h>

#define MARGIN 12
#define DOT_RADIUS 3
#define CELL 3 /* pixels; the side of a point in a crowd */
/* A dot takes cairo far longer than a cell, so in a crowd only the slowest get one. */
#define MAX_DOTS 1000
#define DOTS_IN_A_CROWD 100

typedef struct {
  const TmLatencyPlot *plot;
  TmPainter *painter;
  TmRect inner;
  TmAxis x, y; /* onto pixels */
} Canvas;

static const TmLatencyPoint *point_at(const Canvas *canvas, guint index)
{
  return &g_array_index(canvas->plot->points, TmLatencyPoint, index);
}

static TmColor color_of(const Canvas *canvas, TmThreadState state)
{
  return canvas->painter->theme->roles[tm_thread_state_role(state)];
}

/* The points from `first` on. Each cell shows the slowest in it, so no state hides another. */
static void paint_crowd(const Canvas *canvas, guint first)
{
  TmRect inner = canvas->inner;
  int columns = (int)inner.width / CELL + 1, rows = (int)inner.height / CELL + 1;
  g_autofree guint8 *cells = g_new0(guint8, columns * rows); /* states, from 1 */
  for (guint i = canvas->plot->points->len; i-- > first;) {
    const TmLatencyPoint *point = point_at(canvas, i);
    cells[(int)((1 - point->y) * inner.height) / CELL * columns +
          (int)(point->x * inner.width) / CELL] = point->state + 1;
  }
  for (int state = 0; state < TM_N_THREAD_STATES; state++) {
    TmBatch batch;
    tm_batch_begin(&batch, canvas->painter, color_of(canvas, state));
    for (int cell = 0; cell < columns * rows; cell++)
      if (cells[cell] == state + 1)
        tm_batch_add(&batch, inner.x + cell % columns * CELL - 1,
                     inner.y + cell / columns * CELL - 1, CELL, CELL);
    tm_batch_end(&batch);
  }
}

/* With an outline, since some states' colours are faint. */
static void paint_dot(const Canvas *canvas, const TmLatencyPoint *point)
{
  TmPainter *painter = canvas->painter;
  TmRect inner = canvas->inner;
  TmColor color = color_of(canvas, point->state);
  for (int inside = 0; inside < 2; inside++) {
    cairo_new_path(painter->cr);
    cairo_arc(painter->cr, inner.x + point->x * inner.width,
              inner.y + (1 - point->y) * inner.height, DOT_RADIUS + 0.5 - inside, 0, 2 * G_PI);
    tm_paint_fill(painter, inside ? color : tm_color_mix(color, painter->theme->text, 0.35));
  }
}

static void paint_points(const Canvas *canvas)
{
  guint count = canvas->plot->points->len;
  guint n_dots = count <= MAX_DOTS ? count : DOTS_IN_A_CROWD;
  if (n_dots < count)
    paint_crowd(canvas, n_dots);
  for (guint i = n_dots; i-- > 0;)
    paint_dot(canvas, point_at(canvas, i));
}

static void paint_rule(const Canvas *canvas, double left, double right, double y, gboolean dashed)
{
  cairo_t *cr = canvas->painter->cr;
  cairo_set_dash(cr, (double[]){4, 3}, dashed ? 2 : 0, 0);
  cairo_move_to(cr, left, floor(y) + 0.5);
  cairo_line_to(cr, right, floor(y) + 0.5);
  tm_paint_stroke(canvas->painter, canvas->painter->theme->text, 1);
  cairo_set_dash(cr, NULL, 0, 0);
}

/* Its key goes above the plot and ends at `right`, clear of the points. Returns where it began. */
static double paint_level(const Canvas *canvas, const char *name, double seconds, gboolean dashed,
                          double right, double middle)
{
  TmRect inner = canvas->inner;
  double y = tm_axis_to_pixel(&canvas->y, seconds);
  if (canvas->plot->points->len > MAX_DOTS) /* or it would be lost among them */
    tm_paint_rect(canvas->painter, (TmRect){inner.x, floor(y) - 1, inner.width, 3},
                  tm_color_with_alpha(canvas->painter->theme->background, 0.7));
  paint_rule(canvas, inner.x, inner.x + inner.width, y, dashed);
  g_autofree char *figure = tm_format_value(seconds, TM_UNIT_DURATION);
  g_autofree char *text = g_strconcat(name, " ", figure, NULL);
  right -=
      round(tm_paint_text(canvas->painter, right, middle, text, (TmTextStyle){TM_ALIGN_RIGHT})) + 5;
  paint_rule(canvas, right - 18, right, middle, dashed);
  return right - 18 - MARGIN;
}

static void ring(const Canvas *canvas, guint32 row, TmColor color, double *x, double *y)
{
  const TmRequestSlice *request = tm_request_at(canvas->plot->groups->session, row);
  *x = tm_axis_to_pixel(&canvas->x, request->slice.start);
  *y = tm_axis_to_pixel(&canvas->y, tm_request_latency(request));
  for (int inside = 0; inside < 2; inside++) {
    cairo_new_path(canvas->painter->cr);
    cairo_arc(canvas->painter->cr, *x, *y, DOT_RADIUS + 4, 0, 2 * G_PI);
    tm_paint_stroke(canvas->painter, inside ? color : canvas->painter->theme->background,
                    inside ? 2 : 4);
  }
}

static GArray *card_of(const TmLatencyPlot *plot, guint32 row)
{
  const TmRequestSlice *request = tm_request_at(plot->groups->session, row);
  TmRequestMean figures = tm_latency_plot_figures(plot, row);
  g_autoptr(TmWords) words = tm_words_new();
  GArray *card = tm_card_new();
  tm_card_add_text(card,
                   g_strdup_printf(_("%s, at %s"), tm_words_time(words, figures.latency),
                                   tm_words_value(words, request->slice.start, TM_UNIT_INSTANT)));
  for (int place = 0; place < TM_N_THREAD_STATES; place++) {
    TmThreadState state = TM_STATE_ORDER[place];
    if (figures.seconds[state] > figures.latency / 200)
      tm_card_add_figure(card, TM_N_SERIES, tm_thread_state_title(state), figures.seconds[state],
                         TM_UNIT_DURATION);
  }
  if (request->n_queries > 0)
    tm_card_add_figure(card, TM_N_SERIES, _("Queries"), request->n_queries, TM_UNIT_COUNT);
  return card;
}

static Canvas lay_out(const TmLatencyPlot *plot, TmPainter *painter, TmRect area)
{
  double left = round(tm_y_axis_width(painter));
  double top = round(painter->line_height + 1.5 * MARGIN);
  double bottom = round(tm_x_axis_height(painter, FALSE));
  TmRect inner = {area.x + left, area.y + top, MAX(area.width - left - MARGIN, 1),
                  MAX(area.height - top - bottom, 1)};
  Canvas canvas = {plot, painter, inner, plot->x, plot->y};
  canvas.x.min_px = inner.x;
  canvas.x.max_px = inner.x + inner.width;
  canvas.y.min_px = inner.y + inner.height;
  canvas.y.max_px = inner.y;
  return canvas;
}

TmRect tm_latency_plot_paint(const TmLatencyPlot *plot, TmPainter *painter, TmRect area,
                             guint32 chosen, guint32 hovered)
{
  Canvas canvas = lay_out(plot, painter, area);
  TmRect inner = canvas.inner;
  tm_paint_y_axis(painter, &canvas.y, inner);
  tm_paint_x_axis(painter, &canvas.x, inner, NULL);
  paint_points(&canvas);

  double middle = round(area.y + (painter->line_height + MARGIN) / 2), x, y;
  x = paint_level(&canvas, _("p99"), plot->group->latency.p99, TRUE, inner.x + inner.width, middle);
  x = paint_level(&canvas, _("Median"), plot->group->latency.p50, FALSE, x, middle);
  tm_paint_text(painter, area.x + MARGIN, middle,
                plot->y.logarithmic ? _("Latency, log scale") : _("Latency"),
                (TmTextStyle){.bold = TRUE, .max_width = MAX(x - area.x - MARGIN, 1)});

  if (chosen != TM_NONE)
    ring(&canvas, chosen, painter->theme->accent, &x, &y);
  if (hovered != TM_NONE) {
    ring(&canvas, hovered, painter->theme->text, &x, &y);
    g_autoptr(GArray) card = card_of(plot, hovered);
    tm_paint_card(painter, card, NULL, area, x, y);
  }
  return inner;
}
