#pragma once

#include <glib.h>

/* Percentiles are by nearest rank, so each is a value that occurred. */
typedef struct {
  gsize count; /* of available values; when 0, the rest are NAN */
  double total, p50, p95, p99, max;
} TmDistribution;

/* Skips NANs, and reorders `values`. Takes linear time. */
TmDistribution tm_distribution_of(double *values, gsize n_values);
