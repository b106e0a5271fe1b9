/* The GC under the pointer, and its card. */
#pragma once

#include "chart/timeline/frame.h"

/* Among the frame's bars, or the stalls of those that are opened. */
void tm_hit_gc_bar(TmHit *hit, const TmGcBars *bars, double x);

/* Among the GCs of one process. */
void tm_hit_gc_in_lane(TmHit *hit, const TmGcBars *bars, const TmLane *lane, double x);
