#include "launch/lifeline.h"

#include <glib.h>

struct TmLifeline {
  TmControl *control;
  GThread *holder;
  pthread_barrier_t meeting; /* once when it is held, and once to let go */
};

static gpointer hold(gpointer data)
{
  TmLifeline *lifeline = data;
  lifeline->control->needs_launcher = pthread_mutex_lock(&lifeline->control->launcher_life) == 0;
  pthread_barrier_wait(&lifeline->meeting);
  pthread_barrier_wait(&lifeline->meeting);
  return NULL;
}

TmLifeline *tm_lifeline_hold(TmControl *control)
{
  pthread_mutexattr_t attributes;
  pthread_mutexattr_init(&attributes);
  pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
  pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
  pthread_mutex_init(&control->launcher_life, &attributes);
  pthread_mutexattr_destroy(&attributes);

  TmLifeline *lifeline = g_new(TmLifeline, 1);
  lifeline->control = control;
  pthread_barrier_init(&lifeline->meeting, NULL, 2);
  lifeline->holder = g_thread_new("tm-lifeline", hold, lifeline);
  pthread_barrier_wait(&lifeline->meeting);
  return lifeline;
}

void tm_lifeline_release(TmLifeline *lifeline)
{
  pthread_barrier_wait(&lifeline->meeting);
  g_thread_join(lifeline->holder);
  pthread_barrier_destroy(&lifeline->meeting);
  g_free(lifeline);
}
