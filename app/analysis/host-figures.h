/* A merged session's hosts side by side, so that the odd one out shows. */
#pragma once

#include "analysis/sheet.h"
#include "core/json-writer.h"
#include "core/scope.h"

/* Within a scope's range. NAN is unavailable. */
typedef struct {
  double run_time; /* its processes' lives, added up */
  double n_gcs;
  double gc_share; /* of `run_time` */
  TmDistribution pauses;
  double n_requests; /* finished web requests and jobs; where there are none, Collect calls */
  TmDistribution latencies;
  double peak_rss; /* of its largest process, in the whole recording */
} TmHostFigures;

/* One for each of the session's hosts. */
GArray *tm_host_figures_new(const TmSession *session, const TmScope *scope);

/* Both add nothing for a session that is not merged. */
void tm_host_figures_describe(const GArray *figures, const TmSession *session, TmSheet *sheet);
void tm_host_figures_write_json(const GArray *figures, const TmSession *session, TmJson *json);
