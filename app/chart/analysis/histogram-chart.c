#include "chart/analysis/histogram-chart.h"

#include "chart/analysis/frame.h"

#include <glib/gi18n.h>
#include <math.h>

/* On a linear axis, a bar lower than the tallest by this factor could not be seen. */
#define MAX_LINEAR_RATIO 40
#define MIN_BINS 8

/* The two open-ended bins are drawn as wide as their neighbours. */
static double drawn_edge(guint bin)
{
  if (bin == 0)
    return tm_histogram_edge(1) / 1.5;
  return bin == TM_HISTOGRAM_N_BINS ? tm_histogram_edge(bin - 1) * 1.5 : tm_histogram_edge(bin);
}

static TmAxis duration_axis(TmRect plot, TmHistogramExtent extent)
{
  while (extent.end - extent.first < MIN_BINS) {
    extent.first -= extent.first > 0;
    extent.end += extent.end < TM_HISTOGRAM_N_BINS;
  }
  return (TmAxis){drawn_edge(extent.first), drawn_edge(extent.end), plot.x,
                  plot.x + plot.width,      TM_UNIT_DURATION,       TRUE};
}

static const TmColorRole *roles_of(const TmHistogramChart *chart)
{
  static const TmColorRole runs[] = {TM_COLOR_BASE, TM_COLOR_NEW};
  static const TmColorRole kinds[] = {TM_COLOR_NEUTRAL, TM_COLOR_MAJOR};
  return chart->of_runs ? runs : kinds;
}

static void draw_bin(TmPainter *painter, const TmHistogramChart *chart, guint bin, const TmAxis *x,
                     const TmAxis *y)
{
  double left = round(tm_axis_to_pixel(x, drawn_edge(bin))) + 1;
  double right = round(tm_axis_to_pixel(x, drawn_edge(bin + 1))) - 1;
  double width = MAX(floor((right - left) / chart->n_series), 1);
  for (guint i = 0; i < chart->n_series; i++) {
    double count = chart->series[i].counts[bin];
    double height = MAX(round(y->min_px - tm_axis_to_pixel(y, count)), 2);
    if (count > 0)
      tm_paint_frame_bar(painter, (TmRect){left + i * width, y->min_px - height, width, height},
                         roles_of(chart)[i]);
  }
}

void tm_histogram_chart_draw(TmPainter *painter, TmRect area, const TmHistogramChart *chart)
{
  double least = INFINITY;
  double most = 0;
  for (guint i = 0; i < chart->n_series; i++) {
    for (guint bin = 0; bin < TM_HISTOGRAM_N_BINS; bin++) {
      double count = chart->series[i].counts[bin];
      least = count > 0 ? MIN(least, count) : least;
      most = MAX(most, count);
    }
  }
  gboolean logarithmic = most > MAX_LINEAR_RATIO * least;
  TmRect plot =
      tm_paint_frame(painter, area, logarithmic ? _("Count, on a logarithmic scale") : _("Count"),
                     chart->labels, roles_of(chart), chart->n_series);
  TmHistogram sum = tm_histogram_chart_sum(chart);
  TmAxis x = duration_axis(plot, tm_histogram_extent(&sum));
  TmAxis y = tm_axis_vertical(plot, least, most, TM_UNIT_COUNT, logarithmic);
  tm_paint_y_axis(painter, &y, plot);
  for (guint bin = 0; bin < TM_HISTOGRAM_N_BINS; bin++)
    draw_bin(painter, chart, bin, &x, &y);
  tm_paint_x_axis(painter, &x, plot, chart->title);
}

char *tm_histogram_chart_describe(const TmHistogramChart *chart)
{
  GString *text = g_string_new(NULL);
  for (guint bin = 0; bin < TM_HISTOGRAM_N_BINS; bin++) {
    for (guint i = 0; i < chart->n_series; i++) {
      if (chart->series[i].counts[bin] <= 0)
        continue;
      g_autofree char *range = tm_histogram_name_bin(bin);
      double count = chart->series[i].counts[bin];
      g_autofree char *shown = tm_format_number(count, count == round(count) ? 0 : 2);
      g_string_append_printf(text, "%s%s, %s: %s", text->len ? "; " : "", range, chart->labels[i],
                             shown);
    }
  }
  return g_string_free(text, FALSE);
}
