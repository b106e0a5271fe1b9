#include "analysis/memory/growth.h"

#include "analysis/common.h"
#include "analysis/gc-variables.h"

/* Seconds. Resident memory rises through the first moments of any program. */
#define MIN_TIME 0.2
#define MIN_UNCOLLECTED_BYTES 32e6
/* With fewer, a rise may be garbage that waits for the next. */
#define MIN_GCS 3
/* Seen on Rails under Puma, where malloc's arenas fill up through the first hundred or so GCs. */
#define GCS_TO_SETTLE 150
/* Of a rise. Majors that are closer together tell nothing of its rate. */
#define MIN_PART_BETWEEN_MAJORS 0.15
#define MIN_PART_KEPT 0.25
/* Dead buffers can take this many times the malloc limit: young ones, and with the old ones. */
#define YOUNG_LIMITS 2.2
#define ALL_LIMITS 4
/* Majors count exactly, so a smaller rise in what they leave is a doubt: objects, and of them all.
 */
#define MIN_MAJORS_GAIN 2000
#define MIN_MAJORS_PART 0.05
#define MAJORS_THAT_MISS_A_FOOT 3

/* Whether the last two majors found much the same, though minors saw a rise between them. */
static gboolean majors_show_no_rise(const TmCourse *course, const TmRise *rise)
{
  guint count = tm_count_until(course->majors, rise->to.time);
  if (tm_count_within(course->majors, rise->from.time, rise->to.time) < 2)
    return FALSE;
  const TmPoint *before = tm_point_at(course->majors, count - 2), *last = before + 1;
  double part = (last->time - before->time) / (rise->to.time - rise->from.time);
  return part >= MIN_PART_BETWEEN_MAJORS &&
         last->value - before->value < part * tm_rise_gain(rise) / 5;
}

/* What survives a minor includes all old garbage, so only a major proves a rise. */
static TmRise judge_survivors(const TmCourse *course, TmInterval window)
{
  guint count = tm_count_until(course->survivors, window.end);
  if (count == 0)
    return (TmRise){TM_RISE_UNSEEN};
  double least =
      TM_MIN_GROWTH_OBJECTS * (course->live_field == TM_GC_HEAP_USED_BYTES ? TM_BYTES_PER_SLOT : 1);

  /* A growing heap has ever rarer GCs, but so has one that is left alone. */
  double last = tm_point_at(course->survivors, count - 1)->time;
  double length = window.end - window.start;
  if (course->counters
          ? tm_gain_within(course->resident, last, window.end) >= TM_MIN_GROWTH_BYTES / 16
          : window.end - last < 0.6 * length)
    window.end = fmax(last, window.start);
  TmRise rise = tm_course_judge(course, course->survivors, window, least);
  /* GCs lengthen as a heap doubles, which makes even a steady leak seem to slow. */
  if (rise.shape == TM_RISE_UNCLEAR && course->allocated->len >= 2) {
    TmRiseGrid by_allocations = tm_grid_by_work(course->allocated, window);
    TmRise again = tm_rise_judge(course->survivors, &by_allocations, least);
    if (again.shape == TM_RISE_SUSTAINED && tm_rise_gain(&again) >= again.from.value)
      rise = again;
  }
  if (rise.shape != TM_RISE_SUSTAINED)
    return rise;
  if (majors_show_no_rise(course, &rise))
    return (TmRise){TM_RISE_NONE};
  guint majors = tm_count_until(course->majors, rise.to.time);
  double proven = majors ? tm_point_at(course->majors, majors - 1)->value - rise.from.value : 0;
  if (proven < fmax(least, tm_rise_gain(&rise) / 5) ||
      tm_count_within(course->majors, rise.from.time, rise.to.time) == 0)
    rise.shape = TM_RISE_UNCLEAR;
  tm_course_doubt_if_soon_after_boot(course, &rise);
  return rise;
}

static const TmPoint *lowest_of(const GArray *points, guint first, guint end)
{
  const TmPoint *lowest = tm_point_at(points, first);
  for (guint i = first + 1; i < end; i++)
    lowest = tm_point_at(points, i)->value < lowest->value ? tm_point_at(points, i) : lowest;
  return lowest;
}

static double deepest_fall(const GArray *points, guint first, guint end)
{
  double fall = 0;
  for (guint i = first + 1; i < end; i++)
    fall = fmax(fall, tm_point_at(points, i - 1)->value - tm_point_at(points, i)->value);
  return fall;
}

/* A major within a batch counts the batch too, so the lowest of each third of them tells. */
static TmRise judge_majors(const TmCourse *course, TmInterval window)
{
  double length = window.end - window.start;
  guint first = tm_count_until(course->majors, window.start + length / 5);
  guint end = tm_count_until(course->majors, window.end), third = (end - first) / 3;
  if (third == 0 || course->live_field != TM_GC_HEAP_LIVE_SLOTS ||
      tm_point_at(course->majors, end - 1)->time < window.end - length / 3)
    return (TmRise){TM_RISE_NONE};
  /* So few may have met a saw at any height, unless each found more than the last. */
  for (guint i = first + 1; third == 1 && i < end; i++)
    if (tm_point_at(course->majors, i)->value <= tm_point_at(course->majors, i - 1)->value)
      return (TmRise){TM_RISE_NONE};
  const TmPoint *early = lowest_of(course->majors, first, first + third);
  const TmPoint *middle = lowest_of(course->majors, first + third, end - third);
  const TmPoint *late = lowest_of(course->majors, end - third, end);
  /* Nor is the lowest of two or three its foot, so the rise has to outgrow its teeth. */
  if (third <= MAJORS_THAT_MISS_A_FOOT &&
      late->value - early->value < 2 * deepest_fall(course->majors, first, end))
    return (TmRise){TM_RISE_NONE};
  double before = tm_ratio(middle->value - early->value, middle->time - early->time);
  double after = tm_ratio(late->value - middle->value, late->time - middle->time);
  gboolean rises =
      before > 0 && after >= before / 2 && after <= 4 * before &&
      late->value - early->value >= fmax(MIN_MAJORS_GAIN, MIN_MAJORS_PART * early->value);
  return (TmRise){rises ? TM_RISE_UNCLEAR : TM_RISE_NONE, *early, *late};
}

/* From the start of a rise to the counter's first point after it. */
static double gain_until_next(const TmCourse *course, guint32 counter, const TmRise *rise)
{
  const GArray *points = tm_counters_find(course->counters, counter);
  guint next = tm_count_until(points, rise->to.time);
  return tm_point_at(points, MIN(next, points->len - 1))->value -
         tm_point_until(points, rise->from.time)->value;
}

/* `most_buffers` caps what malloc can have added. */
static double growth_through_ruby(const TmCourse *course, const TmRise *rise, double most_buffers)
{
  if (!course->counters)
    return NAN;
  return fmax(gain_until_next(course, TM_COUNTER_HEAP_BYTES, rise), 0) +
         fmin(gain_until_next(course, TM_COUNTER_BUFFERS, rise), most_buffers);
}

static gboolean may_be_garbage(const TmCourse *course, const TmRise *rise, double malloc_limit)
{
  return tm_count_within(course->survivors, rise->from.time, rise->to.time) < MIN_GCS &&
         !(tm_rise_gain(rise) - growth_through_ruby(course, rise, malloc_limit) >=
           TM_MIN_GROWTH_BYTES);
}

/* A little of all that passes through malloc stays resident, until malloc has room enough. */
static gboolean may_be_settling(const TmCourse *course, const TmRise *rise, double malloc_limit)
{
  double gain = tm_rise_gain(rise);
  if (gain >= fmax(rise->from.value / 2, ALL_LIMITS * malloc_limit) ||
      tm_count_within(course->survivors, rise->from.time, rise->to.time) >= GCS_TO_SETTLE)
    return FALSE;
  double passed = growth_through_ruby(course, rise, INFINITY);
  return !(gain - fmin(malloc_limit, passed / 2) >= MIN_PART_KEPT * passed);
}

/* Where malloc starts the GCs, dead buffers may pile up to `most` bytes, and by fits and starts. */
static gboolean may_be_dead_buffers(const TmCourse *course, const TmRise *rise, double malloc_limit,
                                    double most)
{
  guint n_gcs = tm_count_within(course->survivors, rise->from.time, rise->to.time);
  double passed = growth_through_ruby(course, rise, INFINITY);
  return n_gcs >= MIN_GCS && passed >= n_gcs * malloc_limit / 2 &&
         tm_rise_gain(rise) <= fmin(most, MIN_PART_KEPT * passed);
}

static TmRise judge_resident(const TmCourse *course, TmInterval window)
{
  if (!(window.end - window.start >= MIN_TIME))
    return (TmRise){TM_RISE_UNSEEN};
  TmRise rise = tm_course_judge(course, course->resident, window, TM_MIN_GROWTH_BYTES);
  const TmProcess *process = tm_session_process(course->session, course->life->process);
  double limit = tm_gc_malloc_limit(process);
  double young = YOUNG_LIMITS * limit;
  double old = tm_gc_variable(process, "RUBY_GC_OLDMALLOC_LIMIT_MAX");
  if (rise.shape == TM_RISE_SUSTAINED &&
      (may_be_garbage(course, &rise, limit) || may_be_settling(course, &rise, limit) ||
       may_be_dead_buffers(course, &rise, limit, young + old)))
    rise.shape = TM_RISE_UNCLEAR;
  if (rise.shape == TM_RISE_UNCLEAR && may_be_dead_buffers(course, &rise, limit, young))
    rise.shape = TM_RISE_NONE;
  tm_course_doubt_if_soon_after_boot(course, &rise);
  return rise;
}

/* From the last GC before `time` to the next, or to the ends of the life. */
static TmInterval gap_around(const TmCourse *course, double time)
{
  guint count = tm_count_until(course->survivors, time);
  return (TmInterval){count > 0 ? tm_point_at(course->survivors, count - 1)->time
                                : course->life->span.start,
                      count < course->survivors->len ? tm_point_at(course->survivors, count)->time
                                                     : course->life->span.end};
}

/* Disabling GC for a boot or for each request is deliberate: that ends, or reuses its memory. */
static TmRise find_uncollected(const TmCourse *course)
{
  const TmInterval span = course->life->span;
  double peak = 0;
  guint n_seen = 0;
  const GArray *disabled = tm_counters_find(course->counters, TM_COUNTER_GC_DISABLED);
  for (guint i = 0; disabled && i < disabled->len; i++) {
    const TmPoint *reading = tm_point_at(disabled, i);
    if (reading->value == 0)
      continue;
    TmInterval gap = gap_around(course, reading->time);
    if (gap.end < span.end &&
        (gap.end - gap.start < (span.end - span.start) / 2 || gap.end <= course->life->booted))
      continue;
    guint first = MAX(tm_count_until(course->resident, gap.start), 1) - 1;
    for (; n_seen <= first; n_seen++)
      peak = fmax(peak, tm_point_at(course->resident, n_seen)->value);
    TmRise rise = {TM_RISE_SUSTAINED,
                   {gap.start, tm_point_at(course->resident, first)->value},
                   *tm_point_until(course->resident, gap.end)};
    if (rise.to.value - peak >= MIN_UNCOLLECTED_BYTES)
      return rise;
  }
  return (TmRise){TM_RISE_NONE};
}

static TmGrowth judge_window(const TmCourse *course, TmInterval window)
{
  static const TmGrowthAnswer answers[] = {TM_GROWTH_UNKNOWN, TM_GROWTH_STEADY, TM_GROWTH_UNCLEAR,
                                           TM_GROWTH_GROWING};
  TmGrowth growth = {TM_GROWTH_UNKNOWN};
  if (!(window.end > window.start))
    return growth;
  growth.resident = judge_resident(course, window);
  growth.survivors = judge_survivors(course, window);
  tm_course_excuse_if_setting_up(course, course->resident, &growth.resident);
  tm_course_excuse_if_setting_up(course, course->survivors, &growth.survivors);
  TmRise at_majors = judge_majors(course, window);
  if (at_majors.shape == TM_RISE_UNCLEAR && growth.survivors.shape < TM_RISE_UNCLEAR)
    growth.survivors = at_majors;
  growth.answer = answers[MAX(growth.resident.shape, growth.survivors.shape)];
  gboolean is_brief =
      course->session->clock != TM_CLOCK_ORDER && window.end - window.start < MIN_TIME;
  if (growth.answer == TM_GROWTH_STEADY &&
      (is_brief || (course->counters && growth.resident.shape == TM_RISE_UNSEEN)))
    growth.answer = TM_GROWTH_UNKNOWN;
  return growth;
}

static void add_details(const TmCourse *course, TmGrowth *growth)
{
  const TmRise *rise = &growth->resident;
  growth->survivor_unit = tm_gc_field_info(course->live_field)->unit;
  growth->majors = tm_count_within(course->majors, growth->survivors.from.time,
                                   fmax(growth->survivors.from.time, growth->survivors.to.time));
  growth->allocations = growth->survivor_gain = growth->through_ruby = NAN;
  if (rise->shape < TM_RISE_UNCLEAR)
    return;
  if (tm_count_within(course->survivors, rise->from.time, rise->to.time) > 0)
    growth->survivor_gain = tm_gain_within(course->survivors, rise->from.time, rise->to.time);
  growth->through_ruby = growth_through_ruby(course, rise, INFINITY);
  growth->gc_resumed = tm_count_within(course->survivors, rise->to.time, INFINITY) > 0;
  growth->allocations =
      tm_counters_value(course->counters, TM_COUNTER_ALLOCATIONS, rise->to.time) -
      tm_counters_value(course->counters, TM_COUNTER_ALLOCATIONS, rise->from.time);
}

TmGrowth tm_growth_judge(const TmCourse *course, double end, TmInterval range)
{
  const TmLife *life = course->life;
  TmGrowth growth = {TM_GROWTH_UNCOLLECTED, find_uncollected(course)};
  if (growth.resident.shape != TM_RISE_SUSTAINED)
    growth = judge_window(course, (TmInterval){life->booted, end});
  if (growth.answer == TM_GROWTH_UNCLEAR && range.start > life->booted) {
    TmGrowth in_range = judge_window(course, (TmInterval){range.start, fmin(range.end, end)});
    growth = in_range.answer == TM_GROWTH_GROWING ? in_range : growth;
  }
  add_details(course, &growth);
  return growth;
}

const TmRise *tm_growth_evidence(const TmGrowth *growth)
{
  return growth->survivors.shape > growth->resident.shape ? &growth->survivors : &growth->resident;
}
