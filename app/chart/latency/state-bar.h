/* Where some time went: a bar that is divided among a thread's states. */
#pragma once

#include "analysis/latency/mean.h"
#include "chart/painter.h"

/* Leaves an empty trough where no time is known. */
void tm_paint_state_bar(TmPainter *painter, TmRect bar, const TmRequestMean *mean);
