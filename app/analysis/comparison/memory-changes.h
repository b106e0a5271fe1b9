/* Tells a change in retained bytes or in growth per request from noise. */
#pragma once

#include "analysis/comparison/comparison.h"

/* Appends their rows to `metrics`, unless no run has data on its heap. */
void tm_comparison_compare_memory(TmComparison *comparison);

/* Whether the row only follows from a confirmed change in growth: a heap that leaks is larger, and
 * so needs fewer GCs. */
gboolean tm_comparison_leak_explains(const TmComparison *comparison, const TmMetricChange *row);

/* If growth got worse, adds to `text` what grows. If it has no figure, as without requests, and a
 * side grows, adds both sides' verdicts. */
void tm_comparison_say_what_grows(TmComparison *comparison);
