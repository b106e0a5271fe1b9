/* Says which parts of resident memory a rise went to, and finds memory that lies free. */
#pragma once

#include "analysis/memory/course.h"

/* Gains in bytes, during one rise. Each is NAN where unavailable. */
typedef struct {
  double resident;
  double heap, free_slots; /* Ruby's heap, and the free part of it */
  double malloc_used, malloc_free;
  double buffers;           /* the most that Ruby's own mallocs can have added */
  gboolean buffers_are_net; /* GCs were seen to free few of those, rather than not watched */
  gboolean may_be_garbage;  /* the rise is no more than can wait for a major GC */
  gboolean outlasts_major;  /* it went on as fast after one, which so had freed little of it */
} TmGains;

TmGains tm_gains_measure(const TmCourse *course, const TmRise *rise);

/* The last time up to `time` at which malloc was read; `time` itself if there is none. */
double tm_gains_last_reading(const TmCourse *course, double time);

/* Resident bytes that have been free for the last part of a life. */
typedef struct {
  TmInterval times;
  double resident, in_heap, in_malloc;
} TmIdle;

/* FALSE unless they are most of resident memory, and more than GCs free and reuse all the time. */
gboolean tm_find_idle(const TmCourse *course, TmIdle *idle);
