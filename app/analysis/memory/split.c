#include "analysis/memory/split.h"

#include <math.h>

/* A reading of malloc still describes memory that has since moved by this much. */
#define DRIFT_SHARE 0.05
#define DRIFT_BYTES 1e6

/* What lies outside Ruby's heap. */
typedef struct {
  double used, free, rest;
} Outside;

TmMemoryReadings tm_memory_readings(const TmSession *session, guint32 process)
{
  const GArray *all = tm_session_process(session, process)->counters;
  return (TmMemoryReadings){
      .resident = tm_counters_find(all, TM_COUNTER_RESIDENT),
      .heap = tm_counters_find(all, TM_COUNTER_HEAP_BYTES),
      .used_slots = tm_counters_find(all, TM_COUNTER_USED_SLOT_BYTES),
      .free_slots = tm_counters_find(all, TM_COUNTER_FREE_SLOT_BYTES),
      .malloc_used = tm_counters_find(all, TM_COUNTER_MALLOC_USED),
      .malloc_free = tm_counters_find(all, TM_COUNTER_MALLOC_FREE),
      .shared = tm_counters_find(all, TM_COUNTER_SHARED),
      .unshared = tm_counters_find(all, TM_COUNTER_PRIVATE),
      .proportional = tm_counters_find(all, TM_COUNTER_PROPORTIONAL),
      .swapped = tm_counters_find(all, TM_COUNTER_SWAPPED),
      .n_live = tm_counters_find(all, TM_COUNTER_LIVE_SLOTS),
      .n_free = tm_counters_find(all, TM_COUNTER_FREE_SLOTS),
  };
}

const GArray *tm_memory_readings_leader(const TmMemoryReadings *readings)
{
  const GArray *choices[] = {readings->resident, readings->heap, readings->n_live,
                             readings->n_free};
  for (guint i = 0; i < G_N_ELEMENTS(choices); i++)
    if (choices[i])
      return choices[i];
  return NULL;
}

TmMemoryParts tm_memory_parts_unknown(double time)
{
  TmMemoryParts parts = {time, NAN, {0}, NAN, NAN, NAN, NAN, NAN};
  for (int part = 0; part < TM_N_MEMORY_PARTS; part++)
    parts.parts[part] = NAN;
  return parts;
}

static double mix(double from, double to, double share)
{
  return from + (to - from) * share;
}

/* Finds the points on either side, which at an end are the same. Returns how far `time` is from the
 * first to the second. */
static double find_around(const GArray *points, double time, const TmPoint **before,
                          const TmPoint **after)
{
  guint count = tm_count_until(points, time);
  *before = tm_point_at(points, MAX(count, 1) - 1);
  *after = tm_point_at(points, MIN(count, points->len - 1));
  return *before == *after ? 0 : (time - (*before)->time) / ((*after)->time - (*before)->time);
}

static double value_at(const GArray *points, double time)
{
  if (!points)
    return NAN;
  const TmPoint *before, *after;
  double share = find_around(points, time, &before, &after);
  return fmax(mix(before->value, after->value, share), 0);
}

/* For what changes in steps: Ruby's heap, which has no readings while the program is idle, and
 * sharing, which begins at a fork. */
static double step_at(const GArray *points, double time)
{
  return points ? fmax(tm_point_until(points, time)->value, 0) : NAN;
}

static double least(double figure, double limit)
{
  return figure > limit ? limit : figure; /* either may be NAN, which is no limit */
}

static double heap_at(const TmMemoryReadings *readings, double time)
{
  double heap = step_at(readings->used_slots, time) + step_at(readings->free_slots, time);
  if (isnan(heap))
    heap = step_at(readings->heap, time);
  return least(heap, value_at(readings->resident, time));
}

static double sum_of(Outside outside)
{
  return outside.used + outside.free + outside.rest;
}

/* At the time of a reading of malloc, which can count memory that is not resident. */
static Outside measure_outside(const TmMemoryReadings *readings, double time)
{
  double room = value_at(readings->resident, time) - heap_at(readings, time);
  double used = least(value_at(readings->malloc_used, time), room);
  double free = least(value_at(readings->malloc_free, time), room - used);
  return (Outside){used, free, room - used - free};
}

/* Where memory differs between two readings, its own level tells better than the clock how much of
 * that change has happened. */
static Outside estimate_outside(const TmMemoryReadings *readings, double time, double room)
{
  const TmPoint *before, *after;
  double share = find_around(readings->malloc_used, time, &before, &after);
  Outside from = measure_outside(readings, before->time);
  Outside to = measure_outside(readings, after->time);
  double change = sum_of(to) - sum_of(from);
  if (fabs(change) > DRIFT_SHARE * room + DRIFT_BYTES)
    share = CLAMP((room - sum_of(from)) / change, 0, 1);
  return (Outside){mix(from.used, to.used, share), mix(from.free, to.free, share),
                   mix(from.rest, to.rest, share)};
}

static void split_outside(const TmMemoryReadings *readings, double room, TmMemoryParts *result)
{
  double *parts = result->parts;
  parts[TM_PART_UNSPLIT] = room;
  if (!readings->malloc_used || !readings->malloc_free || isnan(tm_memory_parts_heap(result)))
    return;
  Outside outside = estimate_outside(readings, result->time, room);
  double known = sum_of(outside), drift = DRIFT_SHARE * known + DRIFT_BYTES;
  /* No reading tells which part has shrunk, or which has the excess. */
  if (!(known > 0) || room < known - drift)
    return;
  gboolean has_excess = room > known + drift;
  double scale = has_excess ? 1 : room / known;
  parts[TM_PART_MALLOC_USED] = outside.used * scale;
  parts[TM_PART_MALLOC_FREE] = outside.free * scale;
  parts[TM_PART_REST] = outside.rest * scale;
  parts[TM_PART_UNSPLIT] = has_excess ? room - known : NAN;
}

/* A process shares only what it had at a fork, so what it has gained since a reading is its own. */
static void split_sharing(const TmMemoryReadings *readings, TmMemoryParts *result)
{
  double time = result->time, shared = step_at(readings->shared, time);
  if (isnan(shared) || isnan(result->resident))
    return;
  double portion = step_at(readings->proportional, time) - step_at(readings->unshared, time);
  result->shared = fmin(shared, result->resident);
  result->unshared = result->resident - result->shared;
  if (!isnan(portion))
    result->proportional =
        result->unshared + (shared > 0 ? result->shared * CLAMP(portion / shared, 0, 1) : 0);
}

TmMemoryParts tm_memory_split(const TmMemoryReadings *readings, double time)
{
  TmMemoryParts result = tm_memory_parts_unknown(time);
  result.resident = value_at(readings->resident, time);
  result.live_slots = value_at(readings->n_live, time);
  result.free_slots = value_at(readings->n_free, time);

  double heap = heap_at(readings, time);
  if (readings->used_slots && !isnan(heap)) {
    result.parts[TM_PART_USED_SLOTS] = fmin(step_at(readings->used_slots, time), heap);
    result.parts[TM_PART_FREE_SLOTS] = heap - result.parts[TM_PART_USED_SLOTS];
  } else {
    result.parts[TM_PART_SLOTS] = heap;
  }
  if (readings->resident)
    split_outside(readings, result.resident - (isnan(heap) ? 0 : heap), &result);
  split_sharing(readings, &result);
  return result;
}
