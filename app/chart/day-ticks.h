/* Ticks at round times of day, for an axis of seconds since its `started_at`. */
#pragma once

#include "chart/axis.h"

/* Appends TmTicks that lie at least `least_step` seconds apart. */
void tm_add_day_ticks(GArray *ticks, const TmAxis *axis, double least_step);
