/* What the recorder saw of one process's memory, apart from its GCs. Sizes are in bytes. */
#pragma once

#include <glib.h>

typedef struct {
  double time;
  double bytes; /* resident, without mapped files and the recorder's own stacks */
  double cpu;   /* seconds that the program has used */
} TmResident;

/* Taken as a GC starts, where memory rises without one, and at exit. */
typedef struct {
  double time;
  double allocations; /* objects so far */
  double buffers;     /* taken from malloc by Ruby so far, counting those that GC has freed */
  double heap_bytes;
  double loaded_files;
  double unprotected; /* objects without write barriers that every minor marks */
  gboolean gc_disabled;
} TmHeapReading;

typedef struct {
  double slot_size, slots;
  double allocations; /* NAN on Ruby 3.2 */
  double old_objects; /* counted only there */
} TmPool;

typedef struct {
  double start, duration, cpu;
  double objects;
  guint32 thread;
} TmFinalizerBatch;

/* Each is in time order. */
typedef struct {
  GArray *resident;   /* TmResident */
  GArray *heap;       /* TmHeapReading */
  GArray *finalizers; /* TmFinalizerBatch */
  GArray *pools;      /* TmPool, at exit; empty on Ruby 3.1, and where the exit was not seen */
} TmMemoryReadings;

TmMemoryReadings *tm_memory_readings_new(void);
void tm_memory_readings_free(TmMemoryReadings *readings);

/* How many items come at or before `time`, in an array whose items begin with their time. */
guint tm_count_until(const GArray *items, double time);

/* The last at or before `time`, or else the first; NULL if there is none. */
const TmResident *tm_resident_at(const TmMemoryReadings *readings, double time);
const TmHeapReading *tm_heap_reading_at(const TmMemoryReadings *readings, double time);
