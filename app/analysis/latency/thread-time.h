/* Where the time of a run's threads went, for a run without requests. */
#pragma once

#include "core/scope.h"

typedef struct {
  guint n_threads;                    /* that were not idle; 0 without states */
  double seconds[TM_N_THREAD_STATES]; /* of those together */
  double total;
  guint32 most_delayed; /* the thread that waited longest for the GVL, or TM_NONE */
} TmThreadTime;

/* A thread is idle if it hardly ever wants to run, and far less than the busiest. */
TmThreadTime tm_thread_time_measure(const TmSession *session, const TmScope *scope);

/* Wall time against CPU time, and the states' shares; NULL without threads. */
char *tm_thread_time_sum_up(const TmThreadTime *time);
