/* The verdicts of an analysis: on each Collect method, on the leading labels, and on the run. */
#pragma once

#include "analysis/findings/analysis.h"

/* Sets `call_verdicts` and `run_verdict`, and adds the leading labels to `requests`. */
void tm_judge_all(TmAnalysis *analysis);

/* Adds wall and CPU time to the main verdict, once the findings have had their say in it. */
void tm_sum_up_time(TmAnalysis *analysis);
