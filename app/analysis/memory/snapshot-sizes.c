#include "analysis/memory/snapshot-sizes.h"

#include "core/heap-snapshot.h"

/* Of a whole heap, whose requests in progress come and go. */
#define MIN_PART_OF_HEAP 0.05
/* Of the rate at which snapshots grew before the last step. */
#define MIN_LAST_RATE 0.6
/* Of all work. In a shorter last step between snapshots, an Array may not have been resized. */
#define MIN_LAST_STEP_PART 0.25

GArray *tm_snapshot_sizes_new(const TmCourse *course, double until)
{
  GArray *points = tm_points_new();
  for (guint32 row = 0; row < course->session->heap_snapshots->len; row++) {
    const TmHeapSnapshot *snapshot = tm_session_heap_snapshot(course->session, row);
    if (snapshot->process == course->life->process && snapshot->time >= course->life->booted &&
        snapshot->time <= until)
      tm_points_add(points, snapshot->time, snapshot->bytes);
  }
  return points;
}

double tm_course_work(const TmCourse *course, double from, double to)
{
  const GArray *work =
      tm_course_allocations(course, (TmInterval){course->life->booted, course->life->span.end});
  work = work ? work : course->cpu;
  return work->len > 1 ? tm_gain_within(work, from, to) : to - from;
}

TmRise tm_snapshot_sizes_judge(const TmCourse *course, const GArray *points, TmInterval window)
{
  guint end = tm_count_until(points, window.end);
  guint first = end - tm_count_within(points, nextafter(window.start, -INFINITY), window.end);
  if (end - first < 2)
    return (TmRise){TM_RISE_UNSEEN};
  while (first + 3 < end &&
         tm_point_at(points, first + 1)->time <= window.start + (window.end - window.start) / 4)
    first++;
  TmRise rise = {TM_RISE_UNCLEAR, *tm_point_at(points, first), *tm_point_at(points, end - 1)};
  double least = fmax(TM_MIN_KEPT_GAIN, MIN_PART_OF_HEAP * rise.from.value);
  if (tm_rise_gain(&rise) < least)
    return (TmRise){TM_RISE_NONE};

  guint middle = end - 2;
  double least_step = MIN_LAST_STEP_PART * tm_course_work(course, window.start, window.end);
  while (middle > first &&
         tm_course_work(course, tm_point_at(points, middle)->time, rise.to.time) < least_step)
    middle--;
  if (middle == first)
    return rise;
  const TmPoint *turn = tm_point_at(points, middle);
  double early = turn->value - rise.from.value, late = rise.to.value - turn->value;
  double early_work = tm_course_work(course, rise.from.time, turn->time);
  double late_work = tm_course_work(course, turn->time, rise.to.time);
  if (late < least / 2 && late * early_work < MIN_LAST_RATE / 2 * early * late_work)
    return (TmRise){TM_RISE_NONE};
  if (late * early_work >= MIN_LAST_RATE * early * late_work &&
      early * late_work >= MIN_LAST_RATE / 2 * late * early_work && late > 0)
    rise.shape = TM_RISE_SUSTAINED;
  tm_course_doubt_if_soon_after_boot(course, &rise);
  tm_course_excuse_if_setting_up(course, points, &rise);
  return rise;
}
