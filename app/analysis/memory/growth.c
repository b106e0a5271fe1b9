#include "analysis/memory/growth.h"

#include "analysis/common.h"
#include "analysis/gc-variables.h"

#define MIN_BYTES 8e6
#define MIN_OBJECTS 25000
#define BYTES_PER_SLOT 40
/* Seconds. Resident memory rises through the first moments of any program. */
#define MIN_TIME 0.2
#define MIN_UNCOLLECTED_BYTES 32e6
/* With fewer, a rise may be garbage that waits for the next. */
#define MIN_GCS 3
/* Seen on Rails under Puma, where malloc's arenas fill up through the first hundred or so GCs. */
#define GCS_TO_SETTLE 150
#define MIN_PART_KEPT 0.25
/* Dead buffers can take this many times the malloc limit: young ones, and with the old ones. */
#define YOUNG_LIMITS 2.2
#define ALL_LIMITS 4
/* Seconds of CPU time in which a program may build its tables, once its code is loaded. */
#define SET_UP_WORK 1.0
/* Of one core. */
#define IDLE_LOAD 0.01

typedef struct {
  const TmSession *session;
  const TmLife *life;
  const GArray *counters; /* NULL unless they follow both resident memory and the heap */
  GArray *resident, *survivors, *majors, *cpu, *allocated; /* TmPoint */
  TmGcField live_field;
} Series;

static void add_point(GArray *points, double time, double size)
{
  TmPoint point = {time, size};
  g_array_append_val(points, point);
}

static void gather(Series *series)
{
  const TmGcTable *gcs = &series->session->gcs;
  double allocated = 0;
  for (guint i = 0; i < series->life->rows->len; i++) {
    guint32 row = tm_row_at(series->life->rows, i);
    double time = tm_gc_table_get(gcs, row, TM_GC_START);
    double live = tm_gc_table_get(gcs, row, series->live_field);
    if (live > 0 && !gcs->rows[row].unfinished) {
      add_point(series->survivors, time, live);
      if (gcs->rows[row].major == TM_YES)
        add_point(series->majors, time, live);
    }
    allocated += tm_gc_table_get(gcs, row, TM_GC_ALLOCATIONS);
    if (!isnan(allocated))
      add_point(series->allocated, time, allocated);
    if (!series->counters && tm_gc_table_get(gcs, row, TM_GC_RSS) > 0)
      add_point(series->resident, time, tm_gc_table_get(gcs, row, TM_GC_RSS));
  }
}

static guint count_within(const GArray *points, double from, double to)
{
  return tm_count_until(points, to) - tm_count_until(points, from);
}

static double gain_within(const GArray *points, double from, double to)
{
  return points->len ? tm_rise_size_at(points, to) - tm_rise_size_at(points, from) : NAN;
}

static TmRiseGrid grid_by_time(TmInterval window)
{
  TmRiseGrid grid;
  for (int i = 0; i < TM_RISE_PARTS; i++)
    grid.times[i] = window.start + (window.end - window.start) * i / TM_RISE_PARTS;
  grid.times[TM_RISE_PARTS] = window.end;
  return grid;
}

/* `totals` are of the work done so far, by any measure. */
static TmRiseGrid grid_by_work(const GArray *totals, TmInterval window)
{
  TmRiseGrid grid = grid_by_time(window);
  double before = tm_rise_size_at(totals, window.start);
  double work = gain_within(totals, window.start, window.end);
  for (guint i = 1, at = 1; work > 0 && i < TM_RISE_PARTS; i++) {
    double done = before + work * i / TM_RISE_PARTS;
    while (at + 1 < totals->len && tm_point_at(totals, at)->value < done)
      at++;
    const TmPoint *a = tm_point_at(totals, at - 1), *b = tm_point_at(totals, at);
    double time = a->time + (b->time - a->time) * tm_ratio(done - a->value, b->value - a->value);
    grid.times[i] = fmin(fmax(time, grid.times[i - 1]), window.end);
  }
  return grid;
}

/* A server leaks as it works, which may be in bursts, or may have stopped long before the end. */
static TmRise judge_by_time_and_work(const Series *series, const GArray *points, TmInterval window,
                                     double least)
{
  TmRiseGrid by_time = grid_by_time(window);
  TmRise rise = tm_rise_judge(points, &by_time, least);
  if (rise.shape == TM_RISE_SUSTAINED || series->cpu->len < 2)
    return rise;
  TmRiseGrid by_work = grid_by_work(series->cpu, window);
  TmRise while_working = tm_rise_judge(points, &by_work, least);
  if (while_working.shape != TM_RISE_SUSTAINED)
    return rise;
  if (rise.shape == TM_RISE_UNCLEAR)
    return while_working;

  double late = by_time.times[TM_RISE_PARTS * 7 / 8];
  if (gain_within(series->cpu, late, window.end) > IDLE_LOAD * (window.end - late))
    return rise;
  /* Unless a boot is known to be over, this may have been it. */
  if (!(series->life->booted > series->life->span.start))
    while_working.shape = TM_RISE_UNCLEAR;
  return while_working;
}

/* The first requests after a boot still load code and fill caches. */
static void doubt_if_soon_after_boot(const Series *series, TmRise *rise)
{
  const TmLife *life = series->life;
  if (rise->shape != TM_RISE_SUSTAINED || !(life->booted > life->span.start) ||
      tm_rise_gain(rise) >= rise->from.value)
    return;
  double boot_work = gain_within(series->cpu, life->span.start, life->booted);
  if (!(gain_within(series->cpu, life->booted, rise->to.time) >= boot_work) &&
      rise->to.time - life->booted < 2 * (life->booted - life->span.start))
    rise->shape = TM_RISE_UNCLEAR;
}

/* Seen on its own, a table that is built in one go rises as steadily as a leak. */
static void excuse_if_setting_up(const Series *series, const GArray *points, TmRise *rise)
{
  const TmLife *life = series->life;
  double warm = life->booted + (life->span.end - life->booted) / 4;
  if (rise->shape >= TM_RISE_UNCLEAR &&
      tm_rise_size_at(points, warm) - rise->from.value >= 0.8 * tm_rise_gain(rise) &&
      gain_within(series->cpu, life->booted, warm) < SET_UP_WORK &&
      life->requests < TM_MANY_REQUESTS)
    rise->shape = TM_RISE_NONE;
}

/* What survives a minor includes all old garbage, so only a major proves a rise. */
static TmRise judge_survivors(const Series *series, TmInterval window)
{
  guint count = tm_count_until(series->survivors, window.end);
  if (count == 0)
    return (TmRise){TM_RISE_UNSEEN};
  double least = MIN_OBJECTS * (series->live_field == TM_GC_HEAP_USED_BYTES ? BYTES_PER_SLOT : 1);

  /* A growing heap has ever rarer GCs, but so has one that is left alone. */
  double last = tm_point_at(series->survivors, count - 1)->time;
  double length = window.end - window.start;
  if (series->counters ? gain_within(series->resident, last, window.end) >= MIN_BYTES / 16
                       : window.end - last < 0.6 * length)
    window.end = fmax(last, window.start);
  TmRise rise = judge_by_time_and_work(series, series->survivors, window, least);
  /* GCs lengthen as a heap doubles, which makes even a steady leak seem to slow. */
  if (rise.shape == TM_RISE_UNCLEAR && series->allocated->len >= 2) {
    TmRiseGrid by_allocations = grid_by_work(series->allocated, window);
    TmRise again = tm_rise_judge(series->survivors, &by_allocations, least);
    if (again.shape == TM_RISE_SUSTAINED && tm_rise_gain(&again) >= again.from.value)
      rise = again;
  }
  if (rise.shape != TM_RISE_SUSTAINED)
    return rise;
  guint majors = tm_count_until(series->majors, rise.to.time);
  double proven = majors ? tm_point_at(series->majors, majors - 1)->value - rise.from.value : 0;
  if (proven < fmax(least, tm_rise_gain(&rise) / 5) ||
      count_within(series->majors, rise.from.time, rise.to.time) == 0)
    rise.shape = TM_RISE_UNCLEAR;
  doubt_if_soon_after_boot(series, &rise);
  return rise;
}

/* From the start of a rise to the counter's first point after it. */
static double gain_until_next(const Series *series, guint32 counter, const TmRise *rise)
{
  const GArray *points = tm_counters_find(series->counters, counter);
  guint next = tm_count_until(points, rise->to.time);
  return tm_point_at(points, MIN(next, points->len - 1))->value -
         tm_point_until(points, rise->from.time)->value;
}

/* `most_buffers` caps what malloc can have added. */
static double growth_through_ruby(const Series *series, const TmRise *rise, double most_buffers)
{
  if (!series->counters)
    return NAN;
  return fmax(gain_until_next(series, TM_COUNTER_HEAP_BYTES, rise), 0) +
         fmin(gain_until_next(series, TM_COUNTER_BUFFERS, rise), most_buffers);
}

static gboolean may_be_garbage(const Series *series, const TmRise *rise, double malloc_limit)
{
  return count_within(series->survivors, rise->from.time, rise->to.time) < MIN_GCS &&
         !(tm_rise_gain(rise) - growth_through_ruby(series, rise, malloc_limit) >= MIN_BYTES);
}

/* A little of all that passes through malloc stays resident, until malloc has room enough. */
static gboolean may_be_settling(const Series *series, const TmRise *rise, double malloc_limit)
{
  double gain = tm_rise_gain(rise);
  if (gain >= fmax(rise->from.value / 2, ALL_LIMITS * malloc_limit) ||
      count_within(series->survivors, rise->from.time, rise->to.time) >= GCS_TO_SETTLE)
    return FALSE;
  double passed = growth_through_ruby(series, rise, INFINITY);
  return !(gain - fmin(malloc_limit, passed / 2) >= MIN_PART_KEPT * passed);
}

/* Where malloc starts the GCs, dead buffers may pile up to `most` bytes, and by fits and starts. */
static gboolean may_be_dead_buffers(const Series *series, const TmRise *rise, double malloc_limit,
                                    double most)
{
  guint n_gcs = count_within(series->survivors, rise->from.time, rise->to.time);
  double passed = growth_through_ruby(series, rise, INFINITY);
  return n_gcs >= MIN_GCS && passed >= n_gcs * malloc_limit / 2 &&
         tm_rise_gain(rise) <= fmin(most, MIN_PART_KEPT * passed);
}

static TmRise judge_resident(const Series *series, TmInterval window)
{
  if (!(window.end - window.start >= MIN_TIME))
    return (TmRise){TM_RISE_UNSEEN};
  TmRise rise = judge_by_time_and_work(series, series->resident, window, MIN_BYTES);
  const TmProcess *process = tm_session_process(series->session, series->life->process);
  double limit = tm_gc_malloc_limit(process);
  double young = YOUNG_LIMITS * limit;
  double old = tm_gc_variable(process, "RUBY_GC_OLDMALLOC_LIMIT_MAX");
  if (rise.shape == TM_RISE_SUSTAINED &&
      (may_be_garbage(series, &rise, limit) || may_be_settling(series, &rise, limit) ||
       may_be_dead_buffers(series, &rise, limit, young + old)))
    rise.shape = TM_RISE_UNCLEAR;
  if (rise.shape == TM_RISE_UNCLEAR && may_be_dead_buffers(series, &rise, limit, young))
    rise.shape = TM_RISE_NONE;
  doubt_if_soon_after_boot(series, &rise);
  return rise;
}

/* From the last GC before `time` to the next, or to the ends of the life. */
static TmInterval gap_around(const Series *series, double time)
{
  guint count = tm_count_until(series->survivors, time);
  return (TmInterval){count > 0 ? tm_point_at(series->survivors, count - 1)->time
                                : series->life->span.start,
                      count < series->survivors->len ? tm_point_at(series->survivors, count)->time
                                                     : series->life->span.end};
}

/* Disabling GC for a boot or for each request is deliberate: that ends, or reuses its memory. */
static TmRise find_uncollected(const Series *series)
{
  const TmInterval span = series->life->span;
  double peak = 0;
  guint n_seen = 0;
  const GArray *disabled = tm_counters_find(series->counters, TM_COUNTER_GC_DISABLED);
  for (guint i = 0; disabled && i < disabled->len; i++) {
    const TmPoint *reading = tm_point_at(disabled, i);
    if (reading->value == 0)
      continue;
    TmInterval gap = gap_around(series, reading->time);
    if (gap.end < span.end &&
        (gap.end - gap.start < (span.end - span.start) / 2 || gap.end <= series->life->booted))
      continue;
    guint first = MAX(tm_count_until(series->resident, gap.start), 1) - 1;
    for (; n_seen <= first; n_seen++)
      peak = fmax(peak, tm_point_at(series->resident, n_seen)->value);
    TmRise rise = {TM_RISE_SUSTAINED,
                   {gap.start, tm_point_at(series->resident, first)->value},
                   *tm_point_until(series->resident, gap.end)};
    if (rise.to.value - peak >= MIN_UNCOLLECTED_BYTES)
      return rise;
  }
  return (TmRise){TM_RISE_NONE};
}

static TmGrowth judge_window(const Series *series, TmInterval window)
{
  static const TmGrowthAnswer answers[] = {TM_GROWTH_UNKNOWN, TM_GROWTH_STEADY, TM_GROWTH_UNCLEAR,
                                           TM_GROWTH_GROWING};
  TmGrowth growth = {TM_GROWTH_UNKNOWN};
  if (!(window.end > window.start))
    return growth;
  growth.resident = judge_resident(series, window);
  growth.survivors = judge_survivors(series, window);
  excuse_if_setting_up(series, series->resident, &growth.resident);
  excuse_if_setting_up(series, series->survivors, &growth.survivors);
  growth.answer = answers[MAX(growth.resident.shape, growth.survivors.shape)];
  if (growth.answer == TM_GROWTH_STEADY && series->counters &&
      growth.resident.shape == TM_RISE_UNSEEN)
    growth.answer = TM_GROWTH_UNKNOWN;
  return growth;
}

static void add_details(const Series *series, TmGrowth *growth)
{
  const TmRise *rise = &growth->resident;
  growth->survivor_unit = tm_gc_field_info(series->live_field)->unit;
  growth->majors = count_within(series->majors, growth->survivors.from.time,
                                fmax(growth->survivors.from.time, growth->survivors.to.time));
  growth->allocations = growth->survivor_gain = growth->through_ruby = NAN;
  if (rise->shape < TM_RISE_UNCLEAR)
    return;
  if (count_within(series->survivors, rise->from.time, rise->to.time) > 0)
    growth->survivor_gain = gain_within(series->survivors, rise->from.time, rise->to.time);
  growth->through_ruby = growth_through_ruby(series, rise, INFINITY);
  growth->gc_resumed = count_within(series->survivors, rise->to.time, INFINITY) > 0;
  growth->allocations =
      tm_counters_value(series->counters, TM_COUNTER_ALLOCATIONS, rise->to.time) -
      tm_counters_value(series->counters, TM_COUNTER_ALLOCATIONS, rise->from.time);
}

static GArray *new_points(void)
{
  return g_array_new(FALSE, FALSE, sizeof(TmPoint));
}

TmGrowth tm_growth_judge(const TmSession *session, const TmLife *life, TmInterval range)
{
  const TmProcess *process = tm_session_process(session, life->process);
  g_autoptr(GArray) resident = new_points();
  g_autoptr(GArray) survivors = new_points();
  g_autoptr(GArray) majors = new_points();
  g_autoptr(GArray) cpu = new_points();
  g_autoptr(GArray) allocated = new_points();
  Series series = {
      session, life, NULL, resident, survivors, majors, cpu, allocated, TM_GC_HEAP_USED_BYTES};
  if (tm_follows_memory(process)) {
    series.counters = process->counters;
    series.resident = tm_counters_find(process->counters, TM_COUNTER_RESIDENT);
    series.cpu = tm_counters_find(process->counters, TM_COUNTER_CPU);
  }
  if (session->gcs.columns[TM_GC_HEAP_LIVE_SLOTS])
    series.live_field = TM_GC_HEAP_LIVE_SLOTS;
  gather(&series);

  TmGrowth growth = {TM_GROWTH_UNCOLLECTED, find_uncollected(&series)};
  if (growth.resident.shape != TM_RISE_SUSTAINED)
    growth = judge_window(&series, (TmInterval){life->booted, life->span.end});
  if (growth.answer == TM_GROWTH_UNCLEAR && range.start > life->booted) {
    TmGrowth in_range =
        judge_window(&series, (TmInterval){range.start, fmin(range.end, life->span.end)});
    growth = in_range.answer == TM_GROWTH_GROWING ? in_range : growth;
  }
  add_details(&series, &growth);
  return growth;
}

const TmRise *tm_growth_evidence(const TmGrowth *growth)
{
  return growth->survivors.shape > growth->resident.shape ? &growth->survivors : &growth->resident;
}
