/* Picks a group's slowest and median requests, and names what lies between them. */
#pragma once

#include "analysis/latency/groups.h"

/* Fills in a group from its `rows`, which it sorts. `firsts` are the rows, in rising order, that
 * began before any request of the group had ended in their process. */
void tm_request_group_measure(TmRequestGroup *group, const TmRequestGroups *groups,
                              const GArray *firsts);
