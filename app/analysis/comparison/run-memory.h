/* What a run kept, and how fast its memory grew. No heap snapshot is unpacked for these. */
#pragma once

#include "analysis/comparison/run.h"

/* Sets `memory`, and the values of its two metrics, once `n_served` is set. Fails only when
 * cancelled. */
gboolean tm_run_measure_memory(TmRun *run, TmSession *session, const TmScope *scope,
                               TmProgress *progress, GError **error);
