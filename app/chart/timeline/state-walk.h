/* A walk through one process's time, which writes its state band. Calls on different fibers of a
 * thread need not nest. */
#pragma once

#include "chart/timeline/state-band.h"

/* It starts with the first eight set, and the rest zero. */
typedef struct {
  const TmSession *session;
  TmStateBand *band;
  double first_drop;
  double now;
  GQueue *thread_calls; /* open calls, innermost last; one queue for each thread of the session */
  GSequence *endings;   /* open calls, by end; it frees them with g_free() */
  const GArray *pauses; /* TmInterval; this and the next are those of the process's host */
  gboolean normally_on;
  GQueue deciding[2]; /* each thread's innermost call, latest last; by TmStatus */
  guint next_pause;   /* the first of the pauses that has not ended */
} TmStateWalk;

/* Notes each change before `time`. */
void tm_state_walk_advance(TmStateWalk *walk, double time);

/* Opens one of the session's calls, now. */
void tm_state_walk_enter(TmStateWalk *walk, guint32 row);

/* Appends the rows (guint32) of the open calls. Entered in that order, they restore the walk. */
void tm_state_walk_save(const TmStateWalk *walk, GArray *rows);
