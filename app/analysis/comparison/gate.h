/* Limits on how much a metric may grow, for continuous integration. */
#pragma once

#include "analysis/comparison/comparison.h"

typedef struct {
  TmMetric metric;
  double growth; /* 0.05 for 5% */
} TmLimit;

/* Reads "METRIC:+N%". */
gboolean tm_limit_parse(const char *text, TmLimit *limit, GError **error);

typedef enum {
  TM_CHECK_PASSED,
  TM_CHECK_NOISE, /* over the limit, but within the spread of the runs: no failure */
  TM_CHECK_FAILED,
} TmCheckResult;

typedef struct {
  const TmMetricChange *row; /* borrowed from the comparison */
  double growth;
  TmCheckResult result;
} TmCheck;

/* A TmCheck for each TmLimit, or one per collector for a latency. Fails with TM_ERROR_UNAVAILABLE
 * if any run cannot give a limited metric in full and in the same way as the others. */
GArray *tm_gate_check(const TmComparison *comparison, const GArray *limits, GError **error);

gboolean tm_gate_passed(const GArray *checks);
void tm_gate_describe(const GArray *checks, TmSheet *sheet);
void tm_gate_write_json(const GArray *checks, const char *key, TmJson *json);
