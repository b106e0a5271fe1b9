/* What any number of sessions add up to, as Prometheus metrics. No series belongs to a process, so
 * none comes or goes with one. */
#pragma once

#include "launch/live/events.h"
#include "launch/live/exposition.h"

typedef struct TmTallies TmTallies;

/* Its data is a TmTallies. */
extern const TmListener TM_TALLIES_LISTENER;

TmTallies *tm_tallies_new(void);
void tm_tallies_free(TmTallies *tallies);

/* GCs are being recorded, so from now on a count of none is a figure. */
void tm_tallies_expect_gcs(TmTallies *tallies);

void tm_tallies_expose(const TmTallies *tallies, TmExposition *out);
