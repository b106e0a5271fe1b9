/* The course of each process's life: its GCs, its forks, and when it had booted. */
#pragma once

#include "core/session.h"

typedef struct {
  guint32 process;
  TmInterval span;       /* imported: from its first GC to its last. NAN where it has neither */
  double booted;         /* span.start where nothing marks the end of a boot */
  gboolean is_past_boot; /* it was joined late, and is not seen to load its code */
  GArray *rows;          /* guint32: all its GCs, collected or not */
  GArray *forks;         /* guint32: the processes that it forked */
  guint requests;        /* as TmRequestWalk finds them */
  double late_request;   /* when the last quarter of those began; NAN unless they are many */
  double served;         /* when the last of those began; likewise */
} TmLife;

/* TmLife, one for each of the session's processes, in order. */
GArray *tm_lives_new(const TmSession *session);

/* When it has warmed up, as a rule: a quarter of the way from its boot to its end. */
double tm_life_warm(const TmLife *life);

/* From when it may have been shutting down: its last request, or the last part of its life. */
double tm_life_ending(const TmLife *life);

/* Goes through web requests, jobs and the outermost calls of Collect methods, by their start. */
typedef struct {
  const TmSession *session;
  guint call, named; /* the next rows; 0 at first */
} TmRequestWalk;

/* NULL if no more start by `until`. */
const TmSlice *tm_request_walk_next(TmRequestWalk *walk, double until);

/* Whether it has the counters of both resident memory and the heap. */
gboolean tm_follows_memory(const TmProcess *process);

/* From this many requests on, a process counts as a server. */
#define TM_MANY_REQUESTS 20
