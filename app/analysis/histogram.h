/* Durations, counted in fixed bins on a logarithmic scale, so that any two can be overlaid. */
#pragma once

#include "core/json-writer.h"

/* Six a decade from 1 µs to 100 s, and one for all that is shorter or longer. */
#define TM_HISTOGRAM_N_BINS 50

typedef struct {
  double counts[TM_HISTOGRAM_N_BINS];
} TmHistogram;

/* A bin holds durations from its edge up to just below the next one's. */
double tm_histogram_edge(guint bin);
char *tm_histogram_name_bin(guint bin);

/* Skips NANs. */
void tm_histogram_add(TmHistogram *histogram, const double *seconds, gsize n_values, double weight);

typedef struct {
  guint first, end; /* the bins from the first in use to the last; equal if none is */
  double largest;
} TmHistogramExtent;

TmHistogramExtent tm_histogram_extent(const TmHistogram *histogram);

/* [{"from_ms", "to_ms", "count"}] for the bins in use. */
void tm_histogram_write_json(const TmHistogram *histogram, const char *key, TmJson *json);

/* Its strings are translated, and borrowed. */
typedef struct {
  const char *title;
  guint n_series;
  const char *labels[2];
  TmHistogram series[2];
  gboolean of_runs; /* the series are base and new runs; otherwise a second one is major GCs */
} TmHistogramChart;

TmHistogram tm_histogram_chart_sum(const TmHistogramChart *chart);
