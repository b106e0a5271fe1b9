#include "analysis/memory/gains.h"

#include "analysis/common.h"
#include "analysis/gc-variables.h"
#include "analysis/memory/parts.h"

/* Of a rise: the stretch before each end in which a series that swings is taken at its lowest. */
#define SWING_PART (1.0 / 6)
/* Of a life after its boot: the last stretch, through which memory must have stayed free. */
#define IDLE_PART 0.15
#define MIN_IDLE_BYTES 32e6
/* Times the malloc limit. So much may be free at any one moment, between two lots of garbage. */
#define PASSING_LIMITS 3

static double lowest_before(const GArray *points, double time, double length)
{
  double lowest = fmin(tm_rise_size_at(points, time - length), tm_rise_size_at(points, time));
  guint end = tm_count_until(points, time);
  for (guint i = tm_count_until(points, time - length); i < end; i++)
    lowest = fmin(lowest, tm_point_at(points, i)->value);
  return lowest;
}

/* Garbage makes what is in use swing, so its floor tells. */
static double floor_gain(const GArray *points, const TmRise *rise)
{
  if (!points || tm_count_within(points, rise->from.time, INFINITY) == 0)
    return NAN;
  double length = SWING_PART * (rise->to.time - rise->from.time);
  return (lowest_before(points, rise->to.time, length) -
          lowest_before(points, rise->from.time + length, length)) /
         (1 - SWING_PART);
}

static double counter_gain(const TmCourse *course, guint32 name, const TmRise *rise)
{
  const GArray *points = tm_counters_find(course->counters, name);
  return points ? tm_gain_within(points, rise->from.time, rise->to.time) : NAN;
}

static void measure_malloc(const TmCourse *course, const TmRise *rise, TmGains *gains)
{
  g_autoptr(GArray) readings = tm_memory_parts_measured(course->session, course->life->process);
  g_autoptr(GArray) used = tm_points_new();
  g_autoptr(GArray) taken = tm_points_new();
  for (guint i = 0; i < readings->len; i++) {
    const TmMemoryParts *parts = &g_array_index(readings, TmMemoryParts, i);
    tm_points_add(used, parts->time, parts->parts[TM_PART_MALLOC_USED]);
    tm_points_add(taken, parts->time,
                  parts->parts[TM_PART_MALLOC_USED] + parts->parts[TM_PART_MALLOC_FREE]);
  }
  gains->malloc_used = floor_gain(used, rise);
  gains->malloc_free = floor_gain(taken, rise) - gains->malloc_used;
}

static void measure_buffers(const TmCourse *course, const TmRise *rise, TmGains *gains)
{
  double swept = counter_gain(course, TM_COUNTER_SWEPT_BUFFERS, rise);
  gains->buffers = counter_gain(course, TM_COUNTER_BUFFERS, rise);
  if (isnan(swept))
    return;
  /* Only minors tell what they free. */
  guint gcs = tm_count_within(course->survivors, rise->from.time, rise->to.time);
  guint majors = tm_count_within(course->majors, rise->from.time, rise->to.time);
  gains->buffers = fmax(gains->buffers - swept, 0);
  gains->buffers_are_net =
      gcs > majors && swept * gcs < (gcs - majors) * (gains->buffers + swept) / 2;
}

/* Bytes of dead buffers, young and old, that Ruby lets pile up. */
static double most_garbage(const TmCourse *course)
{
  const TmProcess *process = tm_session_process(course->session, course->life->process);
  return PASSING_LIMITS * tm_gc_malloc_limit(process) +
         tm_gc_variable(process, "RUBY_GC_OLDMALLOC_LIMIT_MAX");
}

/* What a major frees is used again before resident memory rises further. */
static gboolean outlasts_major(const TmCourse *course, const TmRise *rise)
{
  double length = rise->to.time - rise->from.time;
  guint count = tm_count_until(course->majors, rise->to.time - length / 5);
  if (count == 0)
    return FALSE;
  double time = tm_point_at(course->majors, count - 1)->time;
  double since =
      time - (count > 1 ? tm_point_at(course->majors, count - 2)->time : rise->from.time);
  double stretch = fmin(since, rise->to.time - time) / 2;
  return time >= rise->from.time + length / 4 &&
         tm_gain_within(course->resident, time, time + stretch) >=
             tm_rise_gain(rise) * stretch / length / 2;
}

TmGains tm_gains_measure(const TmCourse *course, const TmRise *rise)
{
  TmGains gains = {tm_rise_gain(rise), counter_gain(course, TM_COUNTER_HEAP_BYTES, rise)};
  gains.free_slots =
      gains.heap - floor_gain(tm_counters_find(course->counters, TM_COUNTER_USED_SLOT_BYTES), rise);
  measure_malloc(course, rise, &gains);
  measure_buffers(course, rise, &gains);
  gains.may_be_garbage = gains.resident <= most_garbage(course);
  gains.outlasts_major = outlasts_major(course, rise);
  return gains;
}

double tm_gains_last_reading(const TmCourse *course, double time)
{
  g_autoptr(GArray) readings = tm_memory_parts_measured(course->session, course->life->process);
  guint count = tm_count_before(readings->data, sizeof(TmMemoryParts), readings->len, time);
  return count > 0 ? g_array_index(readings, TmMemoryParts, count - 1).time : time;
}

static TmIdle idle_at(const TmMemoryParts *parts, double end)
{
  return (TmIdle){{parts->time, end},
                  parts->resident,
                  fmax(parts->parts[TM_PART_FREE_SLOTS], 0),
                  fmax(parts->parts[TM_PART_MALLOC_FREE], 0)};
}

static gboolean is_mostly_free(const TmMemoryParts *parts, double least)
{
  TmIdle idle = idle_at(parts, NAN);
  return idle.in_heap + idle.in_malloc >= fmax(least, idle.resident / 2);
}

/* Where malloc starts the GCs, dead buffers fill that room again and again between two readings. */
static gboolean is_room_for_garbage(const TmCourse *course, double free)
{
  const TmLife *life = course->life;
  const TmProcess *process = tm_session_process(course->session, life->process);
  TmRise late = {.from.time = (life->booted + life->span.end) / 2, .to.time = life->span.end};
  double passed = counter_gain(course, TM_COUNTER_BUFFERS, &late);
  guint gcs = tm_count_within(course->survivors, late.from.time, late.to.time);
  double limit = tm_gc_malloc_limit(process);
  return passed >= 2 * free && passed >= gcs * limit / 4 && free <= most_garbage(course);
}

gboolean tm_find_idle(const TmCourse *course, TmIdle *idle)
{
  const TmLife *life = course->life;
  g_autoptr(GArray) readings = tm_memory_parts_measured(course->session, life->process);
  const TmMemoryParts *parts = (const TmMemoryParts *)readings->data;
  guint first = readings->len;
  while (first > 0 && is_mostly_free(&parts[first - 1], MIN_IDLE_BYTES))
    first--;
  if (first == readings->len)
    return FALSE;
  const TmMemoryParts *last = &parts[readings->len - 1];
  *idle = idle_at(last, life->span.end);
  idle->times.start = parts[first].time;
  if (is_room_for_garbage(course, idle->in_heap + idle->in_malloc))
    return FALSE;

  double length = life->span.end - life->booted;
  double passing =
      PASSING_LIMITS * tm_gc_malloc_limit(tm_session_process(course->session, life->process));
  if (last->time - parts[first].time >= IDLE_PART * length)
    return TRUE;
  /* Memory that was free before, and then used again without growing, is no waste. */
  for (guint i = 0; i < first; i++)
    if (is_mostly_free(&parts[i], MIN_IDLE_BYTES) && parts[i].resident >= 0.9 * last->resident)
      return FALSE;
  return is_mostly_free(last, passing);
}
