/* Shares out waits for the GVL among the threads that held it, as time passes.
 * A thread waits or holds for a share of each moment, from 0 to 1, since a state slice may mix
 * many short stays. No thread is blamed for its own wait, nor for more than it ran. */
#pragma once

#include "core/session.h"

/* Where a process has a holder of the first kind, the second is passed over. */
typedef enum {
  TM_SEEN_IN_SAMPLES,
  TM_SEEN_IN_STATES,
  TM_N_SIGHTINGS,
} TmSighting;

typedef struct TmGvlOverlap TmGvlOverlap;

/* Borrows the session. Each call takes constant time, and no call's `time` may go back. */
TmGvlOverlap *tm_gvl_overlap_new(const TmSession *session);
void tm_gvl_overlap_free(TmGvlOverlap *overlap);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmGvlOverlap, tm_gvl_overlap_free)

void tm_gvl_overlap_wait(TmGvlOverlap *overlap, guint32 thread, double time, double share);

/* Returns the seconds of others' waiting that have gone to the thread since the last such call. */
double tm_gvl_overlap_hold(TmGvlOverlap *overlap, guint32 thread, TmSighting sighting, double time,
                           double share);

/* Seconds, in all. */
double tm_gvl_overlap_waited(const TmGvlOverlap *overlap);
