#include "analysis/memory/diagnosis.h"

#include "analysis/common.h"
#include "analysis/memory/imported.h"
#include "core/memory-import.h"

/* Of a rise in resident memory. Kept objects bring free slots and malloc's overhead with them. */
#define KEPT_PART 0.4
#define MAIN_PART 0.5
/* Of such a rise: what must have come before the last major. */
#define MIN_PROVEN_PART 0.4
/* Of a rise after warming up: two lots of old garbage, at the limits that Ruby starts with. */
#define MOST_DOUBTED_BYTES 40e6
/* Of a rise: what must have come by a reading of malloc, for that to tell of it. */
#define MIN_READ_PART 0.2
/* How closely what Ruby took from malloc, and kept, must match what malloc has in use. */
#define BUFFERS_TOLERANCE 0.35

gboolean tm_survivors_may_explain(const TmGrowth *growth)
{
  double most = growth->survivor_unit == TM_UNIT_BYTES
                    ? TM_MOST_BYTES_PER_SURVIVOR / TM_BYTES_PER_SLOT
                    : TM_MOST_BYTES_PER_SURVIVOR;
  return growth->survivor_gain * most >= tm_rise_gain(&growth->resident);
}

/* Exact sizes are few, so they give a share of the rise between two of them. */
static double kept_during(const TmCourse *course, const TmKept *kept, const TmRise *rise)
{
  const GArray *sizes = kept->sizes;
  if (!sizes)
    return NAN;
  if (!kept->sizes_are_exact)
    return tm_gain_within(sizes, rise->from.time, rise->to.time);
  guint first = MIN(MAX(tm_count_until(sizes, rise->from.time), 1), sizes->len - 1) - 1;
  const TmPoint *from = tm_point_at(sizes, first), *to = tm_point_at(sizes, sizes->len - 1);
  double resident = tm_gain_within(course->resident, from->time, to->time);
  return tm_rise_gain(rise) * tm_ratio(to->value - from->value, resident);
}

static gboolean rises(const TmRise *rise)
{
  return rise->shape == TM_RISE_SUSTAINED;
}

static double free_gain(const TmDiagnosis *diagnosis)
{
  const TmGains *gains = &diagnosis->gains;
  /* Ruby keeps up to two thirds of its heap free for what it holds. */
  gboolean is_headroom =
      rises(&diagnosis->growth.survivors) && gains->free_slots < 0.7 * gains->heap;
  return fmax(is_headroom ? 0 : gains->free_slots, 0) + fmax(gains->malloc_free, 0);
}

double tm_diagnosis_in_ruby(const TmDiagnosis *diagnosis)
{
  const TmGains *gains = &diagnosis->gains;
  gboolean is_counted =
      diagnosis->kept.sees_all && !gains->may_be_garbage && diagnosis->kept_gain < gains->buffers;
  return fmax(gains->heap, 0) + (is_counted ? fmax(diagnosis->kept_gain, 0) : gains->buffers);
}

/* The least of the rise that is in use outside Ruby's objects. */
static double native_gain(const TmDiagnosis *diagnosis)
{
  return diagnosis->gains.resident - fmax(diagnosis->gains.malloc_free, 0) -
         tm_diagnosis_in_ruby(diagnosis);
}

static gboolean buffers_explain(const TmGains *gains)
{
  double in_use = gains->resident - fmax(gains->heap, 0) - fmax(gains->malloc_free, 0);
  return gains->buffers_are_net && in_use >= MAIN_PART * gains->resident &&
         gains->buffers >= (1 - BUFFERS_TOLERANCE) * in_use &&
         gains->buffers * (1 - BUFFERS_TOLERANCE) <= in_use;
}

/* What a full cache drops is old, and looks kept until a major. */
static gboolean awaits_major(const TmCourse *course, const TmDiagnosis *diagnosis)
{
  const TmRise *rise = &diagnosis->growth.resident;
  const TmPoint *major = tm_count_until(course->majors, rise->to.time) > 0
                             ? tm_point_until(course->majors, rise->to.time)
                             : &rise->from;
  const TmLife *life = course->life;
  return tm_gain_within(course->resident, tm_life_warm(life), life->span.end) <
             MOST_DOUBTED_BYTES &&
         !rises(&diagnosis->kept.rise) && !rises(&diagnosis->growth.survivors) &&
         !(diagnosis->kept_gain >= KEPT_PART * diagnosis->gains.resident) &&
         tm_gain_within(course->resident, rise->from.time, major->time) <
             MIN_PROVEN_PART * tm_rise_gain(rise);
}

static TmMemoryAnswer explain_resident(const TmDiagnosis *diagnosis)
{
  const TmGains *gains = &diagnosis->gains;
  const TmGrowth *growth = &diagnosis->growth;
  double main_part = MAIN_PART * gains->resident;
  /* What was dropped at shutdown is free by the last reading. */
  if (rises(&diagnosis->kept.rise) && diagnosis->kept.let_go_at_end &&
      tm_rise_gain(&diagnosis->kept.rise) >= KEPT_PART * gains->resident)
    return TM_MEMORY_RETAINED;
  if (free_gain(diagnosis) >= main_part && !(diagnosis->kept_gain >= free_gain(diagnosis)))
    return TM_MEMORY_FRAGMENTATION;
  /* A full cache goes on making old garbage, which stays until the next major. */
  if (diagnosis->kept.sees_all && diagnosis->kept.rise.shape == TM_RISE_NONE &&
      gains->may_be_garbage && tm_diagnosis_in_ruby(diagnosis) >= main_part &&
      !isnan(gains->malloc_used))
    return TM_MEMORY_STEADY;
  if (diagnosis->kept_gain >= KEPT_PART * gains->resident)
    return TM_MEMORY_RETAINED;
  if (native_gain(diagnosis) >= main_part) {
    /* What jemalloc keeps free looks the same, unless Ruby's own use of malloc is too little. */
    gboolean is_sure = !isnan(gains->malloc_used) || growth->through_ruby < main_part;
    return is_sure ? TM_MEMORY_NATIVE : TM_MEMORY_GROWING;
  }
  if (rises(&diagnosis->kept.rise) ||
      (rises(&growth->survivors) && tm_survivors_may_explain(growth)) ||
      (!diagnosis->kept.sees_all && buffers_explain(gains)))
    return TM_MEMORY_RETAINED;
  return TM_MEMORY_GROWING;
}

/* Nothing in use rises: the rest is malloc and Ruby's heap finding the room that they need. */
static gboolean is_settling(const TmDiagnosis *diagnosis)
{
  const TmGains *gains = &diagnosis->gains;
  if (diagnosis->kept.sees_all)
    return diagnosis->kept.rise.shape == TM_RISE_NONE &&
           !(native_gain(diagnosis) >= TM_MIN_GROWTH_BYTES / 2 &&
             native_gain(diagnosis) >= MAIN_PART * gains->resident);
  return diagnosis->growth.survivors.shape == TM_RISE_NONE &&
         diagnosis->kept.rise.shape <= TM_RISE_NONE &&
         gains->resident - free_gain(diagnosis) < TM_MIN_GROWTH_BYTES / 2;
}

/* How far the second half of a rise, and all after it, takes a series above its earlier peak. */
static double new_height(const GArray *points, const TmRise *rise)
{
  double before = 0, after = 0;
  for (guint i = 0; i < points->len; i++) {
    const TmPoint *point = tm_point_at(points, i);
    before =
        point->time <= (rise->from.time + rise->to.time) / 2 ? fmax(before, point->value) : before;
    after = fmax(after, point->value);
  }
  return after - before;
}

/* The most that a series gains in any part of a rise. */
static double highest_swing(const GArray *points, const TmRise *rise)
{
  double lowest = INFINITY, swing = 0;
  guint end = tm_count_until(points, rise->to.time);
  for (guint i = tm_count_until(points, rise->from.time); i < end; i++) {
    lowest = fmin(lowest, tm_point_at(points, i)->value);
    swing = fmax(swing, tm_point_at(points, i)->value - lowest);
  }
  return swing;
}

/* A rise in kept objects is a tooth of a saw if it is large enough to show in resident memory, or
 * in the survivors' number, and takes that to no new height. */
static gboolean refills_old_room(const TmCourse *course, const TmRise *rise)
{
  double gain = tm_rise_gain(rise), slots = gain / TM_BYTES_PER_SLOT;
  gboolean fits = new_height(course->resident, rise) < gain / 4;
  gboolean shows_in_survivors =
      tm_gain_within(course->survivors, rise->from.time, rise->to.time) >= slots / 4 ||
      (fits && highest_swing(course->survivors, rise) >= slots / 4);
  return (gain >= TM_MIN_GROWTH_BYTES && fits) ||
         (shows_in_survivors && new_height(course->survivors, rise) < slots / 8);
}

static void conclude(TmDiagnosis *diagnosis, TmMemoryAnswer answer, TmBasis basis)
{
  diagnosis->answer = answer;
  diagnosis->basis = basis;
}

static void decide(const TmCourse *course, TmDiagnosis *diagnosis)
{
  const TmGrowth *growth = &diagnosis->growth;
  const TmKept *kept = &diagnosis->kept;
  if (growth->answer == TM_GROWTH_UNCOLLECTED) {
    conclude(diagnosis, TM_MEMORY_UNCOLLECTED, TM_BASIS_RESIDENT);
  } else if (rises(&growth->resident)) {
    TmMemoryAnswer answer = explain_resident(diagnosis);
    gboolean may_be_objects =
        answer == TM_MEMORY_RETAINED ||
        (answer == TM_MEMORY_GROWING && !kept->sees_all &&
         tm_diagnosis_in_ruby(diagnosis) >= MAIN_PART * diagnosis->gains.resident);
    diagnosis->awaits_major = may_be_objects && awaits_major(course, diagnosis);
    if (diagnosis->awaits_major)
      answer = TM_MEMORY_UNKNOWN;
    conclude(diagnosis, answer,
             answer == TM_MEMORY_RETAINED && rises(&kept->rise) ? TM_BASIS_KEPT
                                                                : TM_BASIS_RESIDENT);
  } else if (course->counters && tm_find_idle(course, &diagnosis->idle) &&
             !(rises(&kept->rise) && kept->let_go_at_end)) {
    conclude(diagnosis, TM_MEMORY_FRAGMENTATION, TM_BASIS_IDLE);
  } else if (rises(&kept->rise)) {
    conclude(diagnosis, TM_MEMORY_RETAINED, TM_BASIS_KEPT);
  } else if (rises(&growth->survivors)) {
    conclude(diagnosis, TM_MEMORY_RETAINED, TM_BASIS_SURVIVORS);
  } else if (growth->resident.shape == TM_RISE_UNCLEAR) {
    conclude(diagnosis, is_settling(diagnosis) ? TM_MEMORY_STEADY : TM_MEMORY_UNKNOWN,
             TM_BASIS_RESIDENT);
  } else if (growth->survivors.shape == TM_RISE_UNCLEAR) {
    conclude(diagnosis, TM_MEMORY_UNKNOWN, TM_BASIS_SURVIVORS);
  } else if (kept->rise.shape == TM_RISE_UNCLEAR &&
             (kept->is_of_lasting || !refills_old_room(course, &kept->rise))) {
    conclude(diagnosis, TM_MEMORY_UNKNOWN, TM_BASIS_KEPT);
  } else if (growth->answer != TM_GROWTH_UNKNOWN) {
    conclude(diagnosis, TM_MEMORY_STEADY, TM_BASIS_NONE);
  }
}

static TmKept judge_kept(const TmCourse *course, const TmKeptJudge *judge, const TmGrowth *growth,
                         TmInterval range)
{
  const TmLife *life = course->life;
  /* Without GC no census comes but by snapshot, and too brief a life is all set-up. */
  if (course->counters && growth->resident.shape == TM_RISE_UNSEEN)
    return (TmKept){.line = TM_NONE};
  TmKept kept = tm_kept_judge(judge, course, (TmInterval){life->booted, life->span.end});
  if (kept.rise.shape != TM_RISE_UNCLEAR || !(range.start > life->booted))
    return kept;
  g_auto(TmKept) in_range =
      tm_kept_judge(judge, course, (TmInterval){range.start, fmin(range.end, life->span.end)});
  if (rises(&in_range.rise)) {
    kept.rise = in_range.rise;
    kept.error = in_range.error;
    kept.line = in_range.line;
  }
  return kept;
}

/* Native code may take from Ruby's malloc too. With no object kept, and nothing for a major to
 * free, that is what is left. */
static void rule_out_garbage(const TmCourse *course, TmDiagnosis *diagnosis)
{
  TmGains *gains = &diagnosis->gains;
  if (!diagnosis->kept.sees_all || !gains->outlasts_major ||
      !(diagnosis->kept_gain < gains->resident / 10) ||
      !(gains->malloc_used >= fmax(TM_MIN_GROWTH_BYTES, 0.75 * gains->resident)))
    return;
  gains->may_be_garbage = FALSE;
  const TmLife *life = course->life;
  TmRise rise = tm_course_judge(course, course->resident,
                                (TmInterval){life->booted, life->span.end}, TM_MIN_GROWTH_BYTES);
  tm_course_doubt_if_soon_after_boot(course, &rise);
  if (rises(&rise))
    diagnosis->growth.resident.shape = TM_RISE_SUSTAINED;
}

/* Memory that became free only as the program ended is not why it rose before. */
static void look_before_letting_go(const TmCourse *course, TmInterval range, TmDiagnosis *diagnosis)
{
  if (diagnosis->kept.sizes || !(free_gain(diagnosis) >= MAIN_PART * diagnosis->gains.resident))
    return;
  TmDiagnosis before = *diagnosis;
  /* After that reading, malloc's parts are drawn towards what was found at the end. */
  double ending = tm_gains_last_reading(course, tm_life_ending(course->life));
  before.growth = tm_growth_judge(course, ending, range);
  /* Without its last part, the rise may be too small for the rule. */
  if (before.growth.resident.shape < TM_RISE_UNCLEAR) {
    before.growth = diagnosis->growth;
    before.growth.resident.shape = TM_RISE_UNCLEAR;
    before.growth.resident.to = *tm_point_until(course->resident, ending);
    if (!(tm_rise_gain(&before.growth.resident) >= MIN_READ_PART * diagnosis->gains.resident))
      return;
  }
  before.gains = tm_gains_measure(course, &before.growth.resident);
  if (free_gain(&before) < MAIN_PART / 2 * before.gains.resident)
    *diagnosis = before;
}

TmDiagnosis tm_diagnose(const TmCourse *course, const TmKeptJudge *judge, TmInterval range)
{
  const TmLife *life = course->life;
  if (tm_session_is_heap_dump(course->session))
    return tm_diagnose_dumps(course->session, range);
  if (tm_session_is_stat_log(course->session))
    return tm_diagnose_log(course->session, life, range);

  TmDiagnosis diagnosis = {.growth = tm_growth_judge(course, life->span.end, range),
                           .gains = {NAN, NAN, NAN, NAN, NAN, NAN},
                           .kept_gain = NAN,
                           .booted = life->booted};
  TmGrowth *growth = &diagnosis.growth;
  diagnosis.kept = judge_kept(course, judge, growth, range);
  /* Survivors include old garbage, which a census does not. */
  if (diagnosis.kept.sees_all && diagnosis.kept.rise.shape == TM_RISE_NONE)
    growth->survivors.shape = MIN(growth->survivors.shape, TM_RISE_NONE);
  if (growth->resident.shape >= TM_RISE_UNCLEAR) {
    diagnosis.gains = tm_gains_measure(course, &growth->resident);
    diagnosis.kept_gain = kept_during(course, &diagnosis.kept, &growth->resident);
    rule_out_garbage(course, &diagnosis);
    look_before_letting_go(course, range, &diagnosis);
  }
  decide(course, &diagnosis);
  diagnosis.is_glimpse = diagnosis.answer == TM_MEMORY_STEADY && tm_course_is_glimpse(course);
  if (diagnosis.is_glimpse)
    diagnosis.answer = TM_MEMORY_UNKNOWN;

  const TmRise *rise = tm_diagnosis_rise(&diagnosis);
  diagnosis.times = (TmInterval){tm_life_warm(life), life->span.end};
  if (diagnosis.basis == TM_BASIS_IDLE)
    diagnosis.times = diagnosis.idle.times;
  else if (rise && diagnosis.answer != TM_MEMORY_STEADY)
    diagnosis.times = (TmInterval){rise->from.time, rise->to.time};
  return diagnosis;
}

void tm_diagnosis_clear(TmDiagnosis *diagnosis)
{
  tm_kept_clear(&diagnosis->kept);
}

const TmRise *tm_diagnosis_rise(const TmDiagnosis *diagnosis)
{
  switch (diagnosis->basis) {
  case TM_BASIS_RESIDENT:
    return &diagnosis->growth.resident;
  case TM_BASIS_SURVIVORS:
    return &diagnosis->growth.survivors;
  case TM_BASIS_KEPT:
    return &diagnosis->kept.rise;
  default:
    return NULL;
  }
}

double tm_diagnosis_weight(const TmDiagnosis *diagnosis)
{
  const TmRise *rise = tm_diagnosis_rise(diagnosis);
  if (!rise)
    return diagnosis->basis == TM_BASIS_IDLE ? diagnosis->idle.in_heap + diagnosis->idle.in_malloc
                                             : 0;
  gboolean counts =
      diagnosis->basis == TM_BASIS_SURVIVORS && diagnosis->growth.survivor_unit != TM_UNIT_BYTES;
  return tm_rise_gain(rise) * (counts ? TM_BYTES_PER_SLOT : 1);
}
