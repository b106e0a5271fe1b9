/* The checks behind TmAnalysis.findings. */
#pragma once

#include "core/analysis/analysis.h"
#include "core/analysis/causes.h"

/* Sets `findings` and adds to `notes`, from the rest of the analysis. */
void tm_find_all(TmAnalysis *analysis);

/* For the checks. */

/* Some of the scope's collections, and how much they matter. */
typedef struct {
  guint count;
  double cost;
  double share;   /* of the run time or of the time in requests, whichever is larger */
  gboolean spiky; /* they make one long stall, or much of the delay of slow calls */
  TmInterval range;
} TmWeight;

TmWeight tm_weigh(const TmAnalysis *analysis, const GArray *rows);

/* Valid until the next is added. */
TmFinding *tm_finding_add(TmAnalysis *analysis, const char *id, const char *title,
                          const TmWeight *weight);

/* Returns the rows (guint32) that it puts down to warming up; they are not blamed again. */
GArray *tm_find_in_heap(TmAnalysis *analysis);
void tm_find_by_cause(TmAnalysis *analysis, const GArray *warm_up);
