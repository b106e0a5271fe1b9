/* The rows of the track of threads. Idle threads get none. Where threads are many, those that
 * follow one another share a row, as a server's do if it starts one for each request. */
#pragma once

#include "chart/timeline/thread-index.h"

typedef struct {
  double start;
  guint32 thread;
  TmStateSums before; /* of the lane's earlier threads */
} TmLaneThread;

typedef struct {
  GArray *threads; /* TmLaneThread, in order of time; never empty */
  /* For each level, those of them with requests there. */
  GArray *serving[TM_N_REQUEST_LEVELS];
} TmThreadLane;

typedef struct {
  TmThreadIndex *index;
  GArray *lanes;     /* TmThreadLane; those with requests come first */
  guint32 *lane_of;  /* for each of the session's threads; TM_NONE if it has none */
  guint n_threads;   /* in the lanes */
  guint n_idle;      /* left out */
  guint n_levels;    /* of requests, in the lane with most */
  TmStateSums total; /* of the lanes */
} TmThreadLanes;

/* Of one process, or all if that is TM_NONE. It borrows the session. `older` may be NULL. */
TmThreadLanes *tm_thread_lanes_new(const TmSession *session, guint32 process,
                                   const TmThreadLanes *older);
void tm_thread_lanes_free(TmThreadLanes *lanes);

/* Whether threads take turns or serve requests, so that their track is worth its room. */
gboolean tm_threads_are_telling(const TmSession *session);

static inline const TmThreadLane *tm_thread_lane(const TmThreadLanes *lanes, guint lane)
{
  return &g_array_index(lanes->lanes, TmThreadLane, lane);
}

/* The lane's last thread to have started by `time`, or else its first. */
const TmLaneThread *tm_thread_lane_at(const TmThreadLane *lane, double time);

/* As tm_thread_index_sums() and tm_thread_index_find(), for all of a lane's threads. */
TmStateSums tm_thread_lane_sums(const TmThreadLanes *lanes, const TmThreadLane *lane, double time);
TmSpan tm_thread_lane_find(const TmThreadLanes *lanes, const TmThreadLane *lane, guint level,
                           double time);

TmStateSums tm_thread_lane_between(const TmThreadLanes *lanes, const TmThreadLane *lane,
                                   TmInterval times);
