/* The GC under the pointer, and its card. */
#pragma once

#include "chart/timeline/frame.h"

/* Among the frame's bars, or the stalls of those that are opened. */
/* `series` is that of a lane, or TM_N_SERIES. */
void tm_hit_gc_bar(TmHit *hit, const TmGcBars *bars, TmSeries series, double x);

/* Among the GCs of one process. */
void tm_hit_gc_in_lane(TmHit *hit, const TmGcBars *bars, const TmLane *lane, double x);
