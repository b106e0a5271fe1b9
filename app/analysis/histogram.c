#include "analysis/histogram.h"

#include "core/units.h"

#include <glib/gi18n.h>
#include <math.h>

double tm_histogram_edge(guint bin)
{
  static const double steps[] = {10, 15, 20, 30, 50, 70};
  if (bin == 0 || bin >= TM_HISTOGRAM_N_BINS)
    return bin == 0 ? 0 : INFINITY;
  guint decade = (bin - 1) / 6;
  return steps[(bin - 1) % 6] * pow(10, decade) / 1e7;
}

char *tm_histogram_name_bin(guint bin)
{
  g_autofree char *from = tm_format_value(tm_histogram_edge(bin), TM_UNIT_DURATION);
  if (bin == TM_HISTOGRAM_N_BINS - 1)
    return g_strdup_printf(_("%s or more"), from);
  g_autofree char *to = tm_format_value(tm_histogram_edge(bin + 1), TM_UNIT_DURATION);
  return bin == 0 ? g_strdup_printf(_("under %s"), to) : g_strdup_printf(_("%s to %s"), from, to);
}

static guint find_bin(const double *edges, double seconds)
{
  guint low = 0;
  guint high = TM_HISTOGRAM_N_BINS;
  while (high - low > 1) {
    guint middle = (low + high) / 2;
    if (edges[middle] <= seconds)
      low = middle;
    else
      high = middle;
  }
  return low;
}

void tm_histogram_add(TmHistogram *histogram, const double *seconds, gsize n_values, double weight)
{
  double edges[TM_HISTOGRAM_N_BINS];
  for (guint bin = 0; bin < TM_HISTOGRAM_N_BINS; bin++)
    edges[bin] = tm_histogram_edge(bin);
  for (gsize i = 0; i < n_values; i++)
    if (!isnan(seconds[i]))
      histogram->counts[find_bin(edges, seconds[i])] += weight;
}

TmHistogramExtent tm_histogram_extent(const TmHistogram *histogram)
{
  TmHistogramExtent extent = {0};
  for (guint bin = 0; bin < TM_HISTOGRAM_N_BINS; bin++) {
    if (histogram->counts[bin] <= 0)
      continue;
    if (extent.end == 0)
      extent.first = bin;
    extent.end = bin + 1;
    extent.largest = MAX(extent.largest, histogram->counts[bin]);
  }
  return extent;
}

void tm_histogram_write_json(const TmHistogram *histogram, const char *key, TmJson *json)
{
  TmHistogramExtent extent = tm_histogram_extent(histogram);
  tm_json_begin_array(json, key);
  for (guint bin = extent.first; bin < extent.end; bin++) {
    tm_json_begin_object(json, NULL);
    tm_json_milliseconds(json, "from_ms", tm_histogram_edge(bin));
    tm_json_milliseconds(json, "to_ms", tm_histogram_edge(bin + 1));
    tm_json_number(json, "count", histogram->counts[bin]);
    tm_json_end_object(json);
  }
  tm_json_end_array(json);
}

TmHistogram tm_histogram_chart_sum(const TmHistogramChart *chart)
{
  TmHistogram sum = {0};
  for (guint i = 0; i < chart->n_series; i++)
    for (guint bin = 0; bin < TM_HISTOGRAM_N_BINS; bin++)
      sum.counts[bin] += chart->series[i].counts[bin];
  return sum;
}
