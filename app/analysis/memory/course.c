#include "analysis/memory/course.h"

#include "analysis/common.h"

/* Seconds of CPU time in which a program may build its tables, once its code is loaded. */
#define SET_UP_WORK 1.0
/* Of one core. */
#define IDLE_LOAD 0.01
/* Fewer objects are no measure of work. */
#define MIN_ALLOCATIONS 100000
/* Of all allocations. With so many kept, they build a table and are no measure of other work. */
#define TABLE_PART 0.35
/* Of a life after its boot. */
#define MIN_WORKING_PART 0.55
/* Of a rise. With less in the last quarter of the work, it has levelled off. */
#define LEVEL_PART 0.05
/* Seconds. Less of a longer life says nothing of the rest. */
#define MIN_STRETCH 10

GArray *tm_points_new(void)
{
  return g_array_new(FALSE, FALSE, sizeof(TmPoint));
}

void tm_points_add(GArray *points, double time, double size)
{
  TmPoint point = {time, size};
  g_array_append_val(points, point);
}

static void gather(TmCourse *course)
{
  const TmGcTable *gcs = &course->session->gcs;
  double allocated = 0;
  for (guint i = 0; i < course->life->rows->len; i++) {
    guint32 row = tm_row_at(course->life->rows, i);
    double time = tm_gc_table_get(gcs, row, TM_GC_START);
    double live = tm_gc_table_get(gcs, row, course->live_field);
    if (live > 0 && !gcs->rows[row].unfinished) {
      tm_points_add(course->survivors, time, live);
      if (gcs->rows[row].major == TM_YES)
        tm_points_add(course->majors, time, live);
    }
    allocated += tm_gc_table_get(gcs, row, TM_GC_ALLOCATIONS);
    if (!isnan(allocated))
      tm_points_add(course->allocated, time, allocated);
    if (!course->counters && tm_gc_table_get(gcs, row, TM_GC_RSS) > 0)
      tm_points_add(course->resident, time, tm_gc_table_get(gcs, row, TM_GC_RSS));
  }
}

guint tm_count_within(const GArray *points, double from, double to)
{
  return tm_count_until(points, to) - tm_count_until(points, from);
}

double tm_gain_within(const GArray *points, double from, double to)
{
  return points->len ? tm_rise_size_at(points, to) - tm_rise_size_at(points, from) : NAN;
}

TmRiseGrid tm_grid_by_time(TmInterval window)
{
  TmRiseGrid grid;
  for (int i = 0; i < TM_RISE_PARTS; i++)
    grid.times[i] = window.start + (window.end - window.start) * i / TM_RISE_PARTS;
  grid.times[TM_RISE_PARTS] = window.end;
  return grid;
}

TmRiseGrid tm_grid_by_work(const GArray *totals, TmInterval window)
{
  TmRiseGrid grid = tm_grid_by_time(window);
  double before = tm_rise_size_at(totals, window.start);
  double work = tm_gain_within(totals, window.start, window.end);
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

static TmRise judge_by_time_and_cpu(const TmCourse *course, const GArray *points, TmInterval window,
                                    double least)
{
  TmRiseGrid by_time = tm_grid_by_time(window);
  TmRise rise = tm_rise_judge(points, &by_time, least);
  if (rise.shape == TM_RISE_SUSTAINED || course->cpu->len < 2)
    return rise;
  TmRiseGrid by_work = tm_grid_by_work(course->cpu, window);
  TmRise while_working = tm_rise_judge(points, &by_work, least);
  if (while_working.shape != TM_RISE_SUSTAINED)
    return rise;
  if (rise.shape == TM_RISE_UNCLEAR)
    return while_working;

  /* Exiting takes CPU time too, but is no load. */
  double late = by_time.times[TM_RISE_PARTS * 7 / 8], end = window.end;
  if (course->life->requests >= TM_MANY_REQUESTS && course->life->served < late) {
    end = late;
    late = fmax(course->life->served + (end - course->life->served) / 2,
                by_time.times[TM_RISE_PARTS * 3 / 4]);
  }
  if (tm_gain_within(course->cpu, late, end) > IDLE_LOAD * (end - late))
    return rise;
  /* Unless a boot is known to be over, this may have been it, or the set-up that follows one. */
  const TmLife *life = course->life;
  if (!(life->is_past_boot || life->booted > life->span.start) ||
      (life->requests < TM_MANY_REQUESTS &&
       tm_gain_within(course->cpu, window.start, window.end) < SET_UP_WORK))
    while_working.shape = TM_RISE_UNCLEAR;
  return while_working;
}

static const GArray *find_allocations(const TmCourse *course, TmInterval window)
{
  const GArray *made = tm_counters_find(course->counters, TM_COUNTER_ALLOCATIONS);
  return made && made->len >= 2 && tm_gain_within(made, window.start, window.end) >= MIN_ALLOCATIONS
             ? made
             : NULL;
}

const GArray *tm_course_allocations(const TmCourse *course, TmInterval window)
{
  const GArray *made = find_allocations(course, window);
  double kept = tm_gain_within(course->survivors, window.start, window.end);
  return made && !(kept >= TABLE_PART * tm_gain_within(made, window.start, window.end)) ? made
                                                                                        : NULL;
}

/* When the last quarter of the work began, by allocations; NAN where they are no measure. */
static double late_by_allocations(const TmCourse *course, TmInterval window)
{
  const GArray *made = find_allocations(course, window);
  return made ? tm_grid_by_work(made, window).times[TM_RISE_PARTS * 3 / 4] : NAN;
}

/* Allocations keep their pace on a busy machine, and stop while a program exits. Where they stop
 * early, the program may only have built a table. */
static TmRise judge_by_allocations(const TmCourse *course, const GArray *points, TmInterval window,
                                   double least)
{
  const GArray *made = tm_course_allocations(course, window);
  if (!made)
    return (TmRise){TM_RISE_NONE};
  TmRiseGrid grid = tm_grid_by_work(made, window);
  double done = tm_point_until(made, grid.times[TM_RISE_PARTS - 1])->time;
  if (done - window.start < MIN_WORKING_PART * (window.end - window.start))
    return (TmRise){TM_RISE_NONE};
  TmRise rise = tm_rise_judge(points, &grid, least);
  /* A batch is most of the allocations while it is built, and is then given back. */
  gboolean stays = tm_rise_size_at(points, window.end) - rise.from.value >= tm_rise_gain(&rise) / 2;
  return stays && rise.from.time <= grid.times[TM_RISE_PARTS / 4] ? rise : (TmRise){TM_RISE_NONE};
}

static gboolean is_over_by(const GArray *points, const TmRise *rise, double late, double end,
                           double noise)
{
  if (!(late < end) || (rise->shape == TM_RISE_SUSTAINED && late <= rise->from.time))
    return FALSE;
  double highest = NAN;
  for (guint i = tm_count_until(points, late), n = tm_count_until(points, end); i < n; i++)
    highest = fmax(highest, tm_point_at(points, i)->value);
  return highest - tm_rise_size_at(points, late) < fmax(LEVEL_PART * tm_rise_gain(rise), noise);
}

/* Fresh memory is slow to touch, so a short run can spend nearly all its time on the part of its
 * work in which a cache fills. */
void tm_course_excuse_if_over(const TmCourse *course, const GArray *points, TmInterval window,
                              double noise, TmRise *rise)
{
  if (rise->shape >= TM_RISE_UNCLEAR &&
      (is_over_by(points, rise, late_by_allocations(course, window), window.end, noise) ||
       is_over_by(points, rise, course->life->late_request, window.end, noise)))
    rise->shape = TM_RISE_NONE;
}

TmRise tm_course_judge(const TmCourse *course, const GArray *points, TmInterval window,
                       double least)
{
  TmRise rise = judge_by_time_and_cpu(course, points, window, least);
  if (rise.shape == TM_RISE_NONE || rise.shape == TM_RISE_UNCLEAR) {
    TmRise by_allocations = judge_by_allocations(course, points, window, least);
    rise = by_allocations.shape == TM_RISE_SUSTAINED ? by_allocations : rise;
  }
  tm_course_excuse_if_over(course, points, window, 0, &rise);
  tm_rise_skip_flat_start(points, &rise);
  return rise;
}

gboolean tm_course_is_glimpse(const TmCourse *course)
{
  const TmLife *life = course->life;
  const TmProcess *process = tm_session_process(course->session, life->process);
  if (!process->runs_on && (!process->joined_late || course->session->is_part))
    return FALSE;
  TmInterval window = {life->booted, life->span.end};
  double length = window.end - window.start;
  return length < MIN_STRETCH ||
         (life->requests < TM_MANY_REQUESTS && !find_allocations(course, window) &&
          tm_gain_within(course->cpu, window.start, window.end) < IDLE_LOAD * length);
}

void tm_course_doubt_if_soon_after_boot(const TmCourse *course, TmRise *rise)
{
  const TmLife *life = course->life;
  if (rise->shape != TM_RISE_SUSTAINED || !(life->booted > life->span.start) ||
      tm_rise_gain(rise) >= rise->from.value)
    return;
  double boot_work = tm_gain_within(course->cpu, life->span.start, life->booted);
  if (!(tm_gain_within(course->cpu, life->booted, rise->to.time) >= boot_work) &&
      rise->to.time - life->booted < 2 * (life->booted - life->span.start))
    rise->shape = TM_RISE_UNCLEAR;
}

void tm_course_excuse_if_setting_up(const TmCourse *course, const GArray *points, TmRise *rise)
{
  const TmLife *life = course->life;
  double warm = tm_life_warm(life);
  if (rise->shape >= TM_RISE_UNCLEAR && !life->is_past_boot &&
      tm_rise_size_at(points, warm) - rise->from.value >= 0.8 * tm_rise_gain(rise) &&
      tm_gain_within(course->cpu, life->booted, warm) < SET_UP_WORK &&
      life->requests < TM_MANY_REQUESTS)
    rise->shape = TM_RISE_NONE;
}

static GArray *share_or_make(const GArray *counters, guint32 name)
{
  return counters ? g_array_ref(tm_counters_find(counters, name)) : tm_points_new();
}

TmCourse tm_course_gather(const TmSession *session, const TmLife *life)
{
  const TmProcess *process = tm_session_process(session, life->process);
  const GArray *counters = tm_follows_memory(process) ? process->counters : NULL;
  TmCourse course = {
      session,
      life,
      counters,
      .resident = share_or_make(counters, TM_COUNTER_RESIDENT),
      .cpu = share_or_make(counters, TM_COUNTER_CPU),
      .survivors = tm_points_new(),
      .majors = tm_points_new(),
      .allocated = tm_points_new(),
      .live_field = session->gcs.columns[TM_GC_HEAP_LIVE_SLOTS] ? TM_GC_HEAP_LIVE_SLOTS
                                                                : TM_GC_HEAP_USED_BYTES,
  };
  gather(&course);
  return course;
}

void tm_course_clear(TmCourse *course)
{
  g_array_unref(course->resident);
  g_array_unref(course->cpu);
  g_array_unref(course->survivors);
  g_array_unref(course->majors);
  g_array_unref(course->allocated);
}
