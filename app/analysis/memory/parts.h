/* Where resident memory is: its parts at one time, and over time. */
#pragma once

#include "core/session.h"

/* In the order in which they are stacked. Those that are not NAN add up to the whole. */
typedef enum {
  TM_PART_USED_SLOTS, /* live objects, and garbage that awaits a GC */
  TM_PART_FREE_SLOTS,
  TM_PART_SLOTS, /* Ruby's heap where those two cannot be told apart; else NAN */
  TM_PART_MALLOC_USED,
  TM_PART_MALLOC_FREE,
  TM_PART_REST,    /* outside both Ruby's heap and malloc: stacks, JIT code, mmap */
  TM_PART_UNSPLIT, /* what no reading accounts for, such as all of jemalloc's; NAN if nothing */
  TM_N_MEMORY_PARTS
} TmMemoryPart;

/* In bytes. Each figure is NAN where it is unavailable, and otherwise never negative. */
typedef struct {
  double time;
  double resident; /* of several processes: their sum, which counts a shared page for each */
  double parts[TM_N_MEMORY_PARTS];
  double shared, unshared;       /* with another process, or not; they add up to `resident` */
  double proportional;           /* `resident`, with each page divided among those that have it */
  double live_slots, free_slots; /* counts, which only a log of GC.stat has */
} TmMemoryParts;

/* Here and below, `process` may be TM_NONE for the sum of those that are running at the time. A
 * time outside one process's readings gives its first or last. */
TmMemoryParts tm_memory_parts_at(const TmSession *session, guint32 process, double time);

/* TmMemoryParts by time: one for each reading within `times`, or `max_points` evenly spread ones if
 * there are more. It may be empty. */
GArray *tm_memory_parts_series(const TmSession *session, guint32 process, TmInterval times,
                               guint max_points);

/* TmMemoryParts of one process at only the times at which malloc was read. Between those, its parts
 * are estimates. Empty where malloc is unavailable. */
GArray *tm_memory_parts_measured(const TmSession *session, guint32 process);

/* All of Ruby's heap, used or free. */
double tm_memory_parts_heap(const TmMemoryParts *parts);

const char *tm_memory_part_id(TmMemoryPart part);      /* as in JSON */
const char *tm_memory_part_title(TmMemoryPart part);   /* translated */
const char *tm_memory_part_meaning(TmMemoryPart part); /* a translated sentence */

/* Translated sentences on what is unavailable or inexact, and why. It may be empty. */
GPtrArray *tm_memory_parts_notes(const TmSession *session, guint32 process);
