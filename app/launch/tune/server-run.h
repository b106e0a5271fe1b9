/* The figures of a server's run that a range alone does not give. */
#pragma once

#include "analysis/comparison/run.h"

/* Stands for the collector of a server that has none. */
#define TM_ALL_REQUESTS "request:*"

/* Its run time and GC time are those within the scope, and its peak RSS the whole run's. Without a
 * Collect collector, its latency is that of all web requests and jobs. */
void tm_run_measure_as_server(TmRun *run, const TmSession *session, const TmScope *scope);
