/* The key to the colours of the bars and the points. */
#pragma once

#include "analysis/latency/groups.h"

#include <adwaita.h>

#define TM_TYPE_STATE_LEGEND (tm_state_legend_get_type())
G_DECLARE_FINAL_TYPE(TmStateLegend, tm_state_legend, TM, STATE_LEGEND, AdwBin)

/* Lists the states that those groups' time is divided into. */
void tm_state_legend_fit(TmStateLegend *self, const TmRequestGroups *groups);
