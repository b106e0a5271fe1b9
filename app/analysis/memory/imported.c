#include "analysis/memory/imported.h"

#include "analysis/common.h"
#include "core/heap-snapshot.h"

/* Dumps grow by the lesser of a size and a part of the first, if that is more than noise. */
#define DUMP_GAIN 1e6
#define DUMP_PART 0.05
#define DUMP_NOISE 16e3
/* Of the mean step from one dump to the next. A smaller last step is levelling off. */
#define MIN_LAST_STEP 0.25
/* Of a counter's size, and of its climb. */
#define MIN_CLIMB 0.05

static TmDiagnosis blank(TmInterval times)
{
  return (TmDiagnosis){.times = times,
                       .growth = {.survivor_unit = TM_UNIT_COUNT,
                                  .allocations = NAN,
                                  .survivor_gain = NAN,
                                  .through_ruby = NAN},
                       .kept = {.line = TM_NONE},
                       .gains = {NAN, NAN, NAN, NAN, NAN, NAN},
                       .kept_gain = NAN};
}

static double least_gain(double first_bytes)
{
  return fmax(DUMP_NOISE, fmin(DUMP_GAIN, DUMP_PART * first_bytes));
}

static const TmHeapSnapshot *dump_within(const TmSession *session, guint32 row, TmInterval range)
{
  const TmHeapSnapshot *dump = tm_session_heap_snapshot(session, row);
  return dump->time >= range.start && dump->time <= range.end ? dump : NULL;
}

gboolean tm_dump_is_usable(const TmSession *session, guint32 row, TmInterval range)
{
  const TmHeapSnapshot *dump = tm_session_heap_snapshot(session, row), *whole = NULL, *last = NULL;
  if (tm_heap_snapshot_is_whole(dump))
    return TRUE;
  guint n_whole = 0, n_uncut = 0;
  for (guint32 i = 0; i < session->heap_snapshots->len; i++) {
    const TmHeapSnapshot *other = dump_within(session, i, range);
    if (!other)
      continue;
    last = other;
    n_uncut += !other->is_cut;
    n_whole += tm_heap_snapshot_is_whole(other);
    whole = tm_heap_snapshot_is_whole(other) ? other : whole;
  }
  if (!whole)
    return n_uncut > 0 ? !dump->is_cut : dump == last;
  /* The heap was at least that large. */
  return n_whole == 1 && dump == last && dump->bytes - whole->bytes >= least_gain(whole->bytes);
}

const char *tm_name_partial_dump(const TmSession *session, TmInterval range)
{
  const char *name = NULL;
  guint count = 0;
  for (guint32 row = 0; row < session->heap_snapshots->len; row++) {
    const TmHeapSnapshot *dump = dump_within(session, row, range);
    count += dump != NULL;
    if (dump && !tm_heap_snapshot_is_whole(dump))
      name = dump->name;
  }
  return count > 1 ? name : NULL;
}

TmDiagnosis tm_diagnose_dumps(const TmSession *session, TmInterval range)
{
  TmDiagnosis diagnosis = blank((TmInterval){NAN, NAN});
  GArray *sizes = diagnosis.kept.sizes = tm_points_new();
  diagnosis.kept.sizes_are_exact = TRUE;
  for (guint32 row = 0; row < session->heap_snapshots->len; row++) {
    const TmHeapSnapshot *dump = dump_within(session, row, range);
    if (dump && tm_dump_is_usable(session, row, range) &&
        (sizes->len > 0 || tm_heap_snapshot_is_whole(dump)))
      tm_points_add(sizes, dump->time, dump->bytes);
  }
  if (sizes->len < 2)
    return diagnosis;

  TmRise *rise = &diagnosis.kept.rise;
  *rise = (TmRise){TM_RISE_NONE, *tm_point_at(sizes, 0), *tm_point_at(sizes, sizes->len - 1)};
  diagnosis.times = (TmInterval){rise->from.time, rise->to.time};
  diagnosis.answer = tm_name_partial_dump(session, range) ? TM_MEMORY_UNKNOWN : TM_MEMORY_STEADY;
  double least = least_gain(rise->from.value);
  double last_step = rise->to.value - tm_point_at(sizes, sizes->len - 2)->value;
  if (!(tm_rise_gain(rise) >= least))
    return diagnosis;
  diagnosis.basis = TM_BASIS_KEPT;
  if (last_step >= fmin(least, MIN_LAST_STEP * tm_rise_gain(rise) / (sizes->len - 1))) {
    rise->shape = TM_RISE_SUSTAINED;
    diagnosis.answer = TM_MEMORY_RETAINED;
  }
  return diagnosis;
}

static TmInterval clip(const GArray *points, TmInterval range)
{
  return (TmInterval){fmax(tm_point_at(points, 0)->time, range.start),
                      fmin(tm_point_at(points, points->len - 1)->time, range.end)};
}

static TmRise judge_by_time(const GArray *points, TmInterval range, double least)
{
  TmInterval window = points ? clip(points, range) : (TmInterval){0};
  if (!(window.end > window.start))
    return (TmRise){TM_RISE_UNSEEN};
  /* The first reading counts as one of the few that a trend takes. */
  window.start = nextafter(window.start, -INFINITY);
  TmRiseGrid grid = tm_grid_by_time(window);
  return tm_rise_judge(points, &grid, least);
}

/* Each point's time is its index. */
static GArray *number_readings(const GArray *points, TmInterval range)
{
  GArray *numbered = tm_points_new();
  guint end = tm_count_until(points, range.end);
  for (guint i = tm_count_before(points->data, sizeof(TmPoint), points->len, range.start); i < end;
       i++)
    tm_points_add(numbered, i, tm_point_at(points, i)->value);
  return numbered;
}

/* Where a program logs once in so many jobs, an even leak is even by readings, though not by the
 * clock. That does not hold if most readings are early, as when each GC of a boot logs one. */
static TmRise judge_points(const GArray *points, TmInterval range, double least)
{
  TmRise rise = judge_by_time(points, range, least);
  if (rise.shape == TM_RISE_UNSEEN || rise.shape == TM_RISE_SUSTAINED)
    return rise;
  TmInterval window = clip(points, range);
  g_autoptr(GArray) numbered = number_readings(points, range);
  guint late =
      tm_count_until(points, window.end) - tm_count_until(points, (window.start + window.end) / 2);
  if (late == 0 || late < numbered->len / 4)
    return rise;
  TmRise even = judge_by_time(numbered, (TmInterval){-INFINITY, INFINITY}, least);
  if (even.shape != TM_RISE_SUSTAINED)
    return rise;
  even.from = *tm_point_at(points, (guint)even.from.time);
  even.to = *tm_point_at(points, (guint)even.to.time);
  return even.to.time > even.from.time ? even : rise;
}

/* Whether the last quarter of the readings lies above the first half, and sets a new height. */
static gboolean still_climbs(const GArray *points, guint first, guint end)
{
  guint count = end - first;
  double early = 0, before = 0, lowest = INFINITY, highest = 0;
  for (guint i = 0; i < count; i++) {
    double value = tm_point_at(points, first + i)->value;
    if (i < count / 2)
      early = fmax(early, value);
    if (i < count - count / 4) {
      before = fmax(before, value);
    } else {
      lowest = fmin(lowest, value);
      highest = fmax(highest, value);
    }
  }
  return lowest > early * (1 + MIN_CLIMB) && highest - before > MIN_CLIMB * (highest - early);
}

static gboolean is_total(guint32 counter, const char *name)
{
  return counter == TM_COUNTER_GCS || counter == TM_COUNTER_MAJOR_GCS ||
         counter == TM_COUNTER_ALLOCATIONS || g_str_has_prefix(name, "total_") ||
         g_str_has_suffix(name, "count") || g_str_has_suffix(name, "time");
}

TmLoggedTrend tm_logged_trend(const TmSession *session, const TmCounter *counter, TmInterval range)
{
  const char *name = tm_string_table_text(&session->strings, counter->name);
  gboolean is_resident = counter->name == TM_COUNTER_RESIDENT;
  gboolean counts_objects =
      counter->name == TM_COUNTER_LIVE_SLOTS || counter->name == TM_COUNTER_OLD_OBJECTS;
  double least = is_resident ? TM_MIN_GROWTH_BYTES : counts_objects ? TM_MIN_GROWTH_OBJECTS : 1;
  const GArray *points = counter->points;
  guint first = tm_count_before(points->data, sizeof(TmPoint), points->len, range.start);
  guint end = MAX(tm_count_until(points, range.end), first);
  TmRiseShape shape = judge_points(points, range, least).shape;
  /* A climb in steps, or one too small for a verdict, is still not level. */
  if (shape == TM_RISE_NONE && still_climbs(points, first, end))
    shape = TM_RISE_UNCLEAR;
  return (TmLoggedTrend){name,
                         is_resident || strstr(name, "_bytes") ? TM_UNIT_BYTES : TM_UNIT_COUNT,
                         end - first,
                         end > first ? tm_point_at(points, first)->value : NAN,
                         end > first ? tm_point_at(points, end - 1)->value : NAN,
                         is_total(counter->name, name),
                         shape};
}

static double gain_of(const GArray *counters, guint32 name, TmInterval times)
{
  const GArray *points = tm_counters_find(counters, name);
  return points ? tm_gain_within(points, times.start, times.end) : NAN;
}

static TmInterval times_of(const TmRise *rise)
{
  return (TmInterval){rise->from.time, rise->to.time};
}

/* By the counter that shows most. The heap's size stands in only where no count was logged. */
static const GArray *judge_objects(const TmSession *session, const GArray *counters,
                                   TmInterval range, TmRise *best)
{
  const guint32 names[] = {TM_COUNTER_OLD_OBJECTS, TM_COUNTER_LIVE_SLOTS,
                           tm_string_table_find(&session->strings, "heap_marked_slots")};
  const GArray *chosen = NULL;
  for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
    const GArray *points = tm_counters_find(counters, names[i]);
    TmRise rise = judge_points(points, range, TM_MIN_GROWTH_OBJECTS);
    if (rise.shape > best->shape) {
      *best = rise;
      chosen = points;
    }
  }
  return chosen;
}

static gboolean is_uncollected(const GArray *counters, const TmGrowth *growth, const TmRise *rise)
{
  const TmRise *objects = &growth->survivors;
  gboolean allocates =
      objects->shape == TM_RISE_SUSTAINED ||
      gain_of(counters, TM_COUNTER_ALLOCATIONS, times_of(rise)) >= TM_MIN_GROWTH_OBJECTS;
  /* Without GC, a large heap's free slots fill up though the process does not grow. */
  gboolean swells = growth->resident.shape == TM_RISE_UNSEEN
                        ? tm_rise_gain(objects) >= objects->from.value / 2
                        : growth->resident.shape == TM_RISE_SUSTAINED;
  return allocates && swells && gain_of(counters, TM_COUNTER_GCS, times_of(rise)) == 0;
}

static TmMemoryAnswer explain_log(const GArray *counters, TmGrowth *growth)
{
  const TmRise *rise = tm_growth_evidence(growth);
  if (rise->shape < TM_RISE_SUSTAINED)
    return rise->shape == TM_RISE_NONE ? TM_MEMORY_STEADY : TM_MEMORY_UNKNOWN;
  if (is_uncollected(counters, growth, rise))
    return TM_MEMORY_UNCOLLECTED;
  if (growth->survivors.shape == TM_RISE_SUSTAINED) {
    TmInterval times = times_of(&growth->survivors);
    double majors = gain_of(counters, TM_COUNTER_MAJOR_GCS, times);
    growth->majors = majors > 0 ? (guint)fmin(round(majors), G_MAXINT) : 0;
    if (majors == 0 || gain_of(counters, TM_COUNTER_GCS, times) == 0)
      growth->survivors.shape = TM_RISE_UNCLEAR;
  }
  if (growth->resident.shape != TM_RISE_SUSTAINED)
    return growth->survivors.shape == TM_RISE_SUSTAINED ? TM_MEMORY_RETAINED : TM_MEMORY_UNKNOWN;
  return growth->survivors.shape == TM_RISE_SUSTAINED && tm_survivors_may_explain(growth)
             ? TM_MEMORY_RETAINED
             : TM_MEMORY_GROWING;
}

/* With only the heap's size logged, a rise says that Ruby needs more, and not what for. */
static void judge_heap_size(const TmSession *session, const GArray *counters, TmInterval range,
                            TmDiagnosis *diagnosis)
{
  static const struct {
    const char *key;
    double least;
  } SIZES[] = {{"heap_available_slots", TM_MIN_GROWTH_OBJECTS}, {"heap_allocated_pages", 60}};
  for (gsize i = 0; i < G_N_ELEMENTS(SIZES); i++) {
    guint32 name = tm_string_table_find(&session->strings, SIZES[i].key);
    TmRise rise = judge_points(tm_counters_find(counters, name), range, SIZES[i].least);
    if (rise.shape == TM_RISE_NONE || rise.shape == TM_RISE_SUSTAINED) {
      diagnosis->answer = rise.shape == TM_RISE_NONE ? TM_MEMORY_STEADY : TM_MEMORY_GROWING;
      return;
    }
  }
}

TmDiagnosis tm_diagnose_log(const TmSession *session, const TmLife *life, TmInterval range)
{
  const GArray *counters = tm_session_process(session, life->process)->counters;
  TmInterval window = {fmax(life->span.start, range.start), fmin(life->span.end, range.end)};
  TmDiagnosis diagnosis =
      blank((TmInterval){window.start + (window.end - window.start) / 4, window.end});
  TmGrowth *growth = &diagnosis.growth;
  growth->resident =
      judge_points(tm_counters_find(counters, TM_COUNTER_RESIDENT), range, TM_MIN_GROWTH_BYTES);
  const GArray *objects = judge_objects(session, counters, range, &growth->survivors);
  if (objects && growth->resident.shape >= TM_RISE_UNCLEAR)
    growth->survivor_gain =
        tm_gain_within(objects, growth->resident.from.time, growth->resident.to.time);

  diagnosis.answer = explain_log(counters, growth);
  const TmRise *rise = tm_growth_evidence(growth);
  if (rise->shape == TM_RISE_UNSEEN)
    judge_heap_size(session, counters, range, &diagnosis);
  if (rise->shape < TM_RISE_UNCLEAR)
    return diagnosis;
  diagnosis.basis = rise == &growth->resident ? TM_BASIS_RESIDENT : TM_BASIS_SURVIVORS;
  diagnosis.times = times_of(rise);
  return diagnosis;
}
