/* Limits on how much a metric may grow, for continuous integration. */
#pragma once

#include "analysis/comparison/comparison.h"

typedef struct {
  TmMetric metric;      /* without a label */
  TmLabelFigure figure; /* with one */
  char *label;          /* NULL for whole runs; "*" for every label that all the base runs have */
  double growth;        /* 0.05 for 5% */
} TmLimit;

/* Reads "METRIC:+N%" or "METRIC@LABEL:+N%". `only_label` is that to which the runs are narrowed, or
 * NULL. */
gboolean tm_limit_parse(const char *text, const char *only_label, TmLimit *limit, GError **error);
void tm_limit_clear(TmLimit *limit);

typedef enum {
  TM_CHECK_PASSED,
  TM_CHECK_NOISE, /* over the limit, but within the spread of the runs: no failure */
  TM_CHECK_FAILED,
} TmCheckResult;

typedef struct {
  const char *id; /* of the metric; this and the next three are borrowed from the comparison */
  const char *collector, *label; /* either or both are NULL */
  const TmChange *change;
  double growth;
  TmCheckResult result;
} TmCheck;

/* A TmCheck for each TmLimit, or one per collector or label that it covers. Fails with
 * TM_ERROR_UNAVAILABLE if any run cannot give a limited metric in full and in the same way as the
 * others. */
GArray *tm_gate_check(const TmComparison *comparison, const GArray *limits, GError **error);

gboolean tm_gate_passed(const GArray *checks);
void tm_gate_describe(const GArray *checks, TmSheet *sheet);
void tm_gate_write_json(const GArray *checks, const char *key, TmJson *json);
