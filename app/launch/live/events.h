/* What happens in a recording, as its records pass through the launcher. Its memory does not grow
 * with time. Figures are those that the session's reader would give. */
#pragma once

#include "format/record.h"
#include "format/states.h"

#include <glib.h>

/* Times are seconds from the session's start, and an unavailable figure is NAN. */
typedef struct {
  double start, end;
  double pause, mark, sweep;
  gboolean is_major;
  gboolean is_collected; /* it began while collection was ON; `summary` counts no other */
} TmLiveGc;

/* One whose start and end were both seen. */
typedef struct {
  double start, duration;
  const char *label; /* UTF-8, borrowed for the call */
  TmRequestKind kind;
  gboolean is_collected; /* collection was ON at some time in it; `requests` counts no other */
  gboolean is_biased;    /* its collector keeps only slow calls by now */
} TmLiveRequest;

/* Running totals. */
typedef enum {
  TM_LIVE_ALLOCATIONS,
  TM_LIVE_CPU,              /* seconds, from a process's first reading */
  TM_LIVE_DROPPED_REQUESTS, /* past the recorder's limits */
  TM_N_LIVE_TOTALS,
} TmLiveTotal;

/* A process's latest readings, in bytes unless they are of objects. */
typedef enum {
  TM_LIVE_RESIDENT,
  TM_LIVE_PROPORTIONAL,
  TM_LIVE_HEAP,
  TM_LIVE_MALLOC_USED,
  TM_LIVE_MALLOC_FREE,
  TM_LIVE_SURVIVING_OBJECTS,
  TM_LIVE_OLD_OBJECTS,
  TM_N_LIVE_LEVELS,
} TmLiveLevel;

/* Any callback may be NULL. All run on the thread that drains the spools. */
typedef struct {
  void (*begin_gc)(gpointer data, gint64 pid, const TmLiveGc *gc);
  /* With the figures so far. In an idle process a lazy sweep, and so end_gc, can wait for ever. */
  void (*end_stall)(gpointer data, gint64 pid, const TmLiveGc *gc);
  /* Also for a GC whose process or session ends first. Its figures are NAN if it had no stall. */
  void (*end_gc)(gpointer data, gint64 pid, const TmLiveGc *gc);
  void (*end_request)(gpointer data, gint64 pid, const TmLiveRequest *request);
  void (*read_resident)(gpointer data, gint64 pid, double time, double bytes);
  void (*pass_time)(gpointer data, const double seconds[TM_N_THREAD_STATES]);
  void (*add_to_total)(gpointer data, TmLiveTotal total, double amount);
  void (*end_process)(gpointer data, gint64 pid);
} TmListener;

/* Over the processes that are being recorded. NAN where none of them has a reading. */
typedef struct {
  guint n_processes;
  double sums[TM_N_LIVE_LEVELS], largest[TM_N_LIVE_LEVELS];
} TmLiveLevels;

typedef struct TmEvents TmEvents;

TmEvents *tm_events_new(void);
void tm_events_free(TmEvents *events); /* tells nobody anything */

/* Before the first records. `listener` and `data` must last as long as records come. */
void tm_events_listen(TmEvents *events, const TmListener *listener, gpointer data);

/* `stream` is any pointer that stands for one process image, until its end. */
void tm_events_take(TmEvents *events, gconstpointer stream, TmFields records);
void tm_events_end_stream(TmEvents *events, gconstpointer stream);
void tm_events_end_all(TmEvents *events);

/* Knows nothing unless somebody listens. */
TmLiveLevels tm_events_measure(const TmEvents *events);
