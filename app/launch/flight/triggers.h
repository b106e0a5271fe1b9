/* The words of --save-when. */
#pragma once

#include "format/frame.h"

#include <glib.h>

/* As in the option and in file names; indexed by TmSaveMetric. */
extern const char *const TM_SAVE_METRIC_IDS[TM_N_SAVE_METRICS];

/* Reads METRIC:VALUE into that metric's limit, in seconds or bytes, where 0 is none. Of two limits
 * on one metric, the lower holds. */
gboolean tm_trigger_parse(const char *text, double limits[TM_N_SAVE_METRICS], GError **error);
