/* Presents each Collect method's latency and its slowest requests. */
#pragma once

#include "analysis/findings/analysis.h"

void tm_slow_calls_describe(const TmAnalysis *analysis, TmSheet *sheet);
void tm_slow_calls_write_json(const TmAnalysis *analysis, const char *key, TmJson *json);
