/* Named series of time and value, which each process has a set of. */
#pragma once

#include <glib.h>

typedef struct {
  double time, value;
} TmPoint;

/* The names that every session's strings start with. In a recording, the counters of each of the
 * first two groups are read together, so a process has all of them or none, with points at the same
 * times. A log of GC.stat may have any of them. */
enum {
  TM_COUNTER_RESIDENT, /* bytes, without mapped files and the recorder's own stacks */
  TM_COUNTER_CPU,      /* seconds that the program has used */

  /* Read as a GC starts, where memory rises without one, and at exit. */
  TM_COUNTER_ALLOCATIONS, /* objects so far */
  TM_COUNTER_BUFFERS,     /* bytes that Ruby has taken from malloc, counting those since freed */
  TM_COUNTER_HEAP_BYTES,
  TM_COUNTER_LOADED_FILES,
  TM_COUNTER_UNPROTECTED, /* objects without write barriers that every minor marks */
  TM_COUNTER_GC_DISABLED, /* 1 or 0 */

  /* Each of the rest may be missing, and has times of its own. */
  TM_COUNTER_USED_SLOT_BYTES, /* of TM_COUNTER_HEAP_BYTES, in slots that are not free */
  TM_COUNTER_FREE_SLOT_BYTES, /* the rest of it, read with that */
  TM_COUNTER_MALLOC_USED,     /* bytes, without Ruby's heap and the recorder's own */
  TM_COUNTER_MALLOC_FREE,     /* bytes that malloc keeps, or has given back and still counts */
  TM_COUNTER_SHARED,          /* resident bytes that another process has too */
  TM_COUNTER_PRIVATE,         /* the other resident bytes */
  TM_COUNTER_PROPORTIONAL,    /* bytes, each page divided among the processes that have it */
  TM_COUNTER_SWAPPED,         /* bytes; these four are read together */
  TM_COUNTER_SWEPT_BUFFERS,   /* of TM_COUNTER_BUFFERS, what minor GCs freed; majors do not tell */

  /* From a log of GC.stat, whose other keys make counters under their own names. */
  TM_COUNTER_LIVE_SLOTS,
  TM_COUNTER_FREE_SLOTS,
  TM_COUNTER_OLD_OBJECTS,
  TM_COUNTER_GCS,
  TM_COUNTER_MAJOR_GCS,
  TM_N_KNOWN_COUNTERS,
};

extern const char *const TM_KNOWN_COUNTER_NAMES[TM_N_KNOWN_COUNTERS];

typedef struct {
  guint32 name;   /* in TmSession.strings */
  GArray *points; /* TmPoint, by time; never empty */
} TmCounter;

/* `counters` is an array of TmCounter, which the first point makes. A point that goes back in time
 * is refused. */
gboolean tm_counters_add(GArray **counters, guint32 name, double time, double value);

/* The points of that counter, or NULL. `counters` may be NULL. */
GArray *tm_counters_find(const GArray *counters, guint32 name);

/* The last value at or before `time`, or else the first; NAN if there is no such counter. */
double tm_counters_value(const GArray *counters, guint32 name, double time);

/* For rows that begin with their time. */
static inline double tm_row_time(gconstpointer rows, gsize row_size, gsize index)
{
  return ((const double *)rows)[index * (row_size / sizeof(double))];
}

/* How many rows come before `time`, or at or before it. */
guint tm_count_before(gconstpointer rows, gsize row_size, guint length, double time);
guint tm_count_until(const GArray *rows, double time);

static inline const TmPoint *tm_point_at(const GArray *points, guint index)
{
  return &g_array_index(points, TmPoint, index);
}

/* The last at or before `time`, or else the first. There must be one. */
static inline const TmPoint *tm_point_until(const GArray *points, double time)
{
  guint count = tm_count_until(points, time);
  return tm_point_at(points, MAX(count, 1) - 1);
}
