/* When each process stood still for GC. A stall delays every thread of its process, and no other.
 */
#pragma once

#include "core/scope.h"

/* Stalls with no time between them are one stop, even where they belong to two GCs. */
typedef struct {
  double start, end;
  double before; /* seconds that the process's earlier stops took */
} TmStop;

typedef struct {
  GPtrArray *processes; /* for each, a GArray of TmStop by start */
} TmStops;

/* Of the GCs in `rows`, which are in time order; of all GCs if that is NULL.
 * Data without stalls has none. */
TmStops *tm_stops_new(const TmSession *session, const GArray *rows);
void tm_stops_free(TmStops *stops);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmStops, tm_stops_free)

/* Seconds of [from, to] in which the process was stopped. */
double tm_stops_overlap(const TmStops *stops, guint32 process, double from, double to);

typedef struct {
  double share; /* NAN if no window fits */
  double start;
} TmWorstWindow;

/* The window of `width` seconds within `bounds` in which the process was stopped longest. */
TmWorstWindow tm_stops_worst_window(const TmStops *stops, guint32 process, TmInterval bounds,
                                    double width);
