#include "analysis/memory/lasting.h"

#include "analysis/memory/kept-bytes.h"

/* Of the window: what must have passed by the last census. */
#define MIN_PROVEN_PART 0.5
/* Of one quarter's gain to another's. One may have two batches, and the next only one. */
#define MIN_EVENNESS 0.4
/* Likewise, for the last quarter of a line that frees little, and so may be a cache that is full.
 */
#define MIN_LAST_EVENNESS 0.8
/* Bytes, which must show in resident memory, and the part of its rise in the last quarter. */
#define MIN_BUFFER_GAIN 4e6
#define MIN_LATE_PART 0.15

static TmRiseShape judge_quarters(const double *gains, double freed)
{
  double least = fmin(gains[1], gains[2]), most = fmax(gains[1], gains[2]);
  if (!(least > 0) || fmin(least, gains[3]) < MIN_EVENNESS * most)
    return TM_RISE_NONE;
  gboolean is_even = gains[0] >= MIN_EVENNESS * least && MIN_EVENNESS * gains[3] <= least;
  gboolean goes_on = freed >= least || gains[3] >= MIN_LAST_EVENNESS * most;
  return is_even && goes_on ? TM_RISE_SUSTAINED : TM_RISE_UNCLEAR;
}

TmRise tm_lasting_judge(const TmCourse *course, const GArray *changes, TmInterval window,
                        double proof, double *error)
{
  double length = fmin(window.end, proof) - window.start, freed = 0;
  if (length < MIN_PROVEN_PART * (window.end - window.start))
    return (TmRise){TM_RISE_NONE};
  g_autoptr(GArray) lasting = g_array_new(FALSE, FALSE, sizeof(TmKeptChange));
  for (guint i = 0; i < changes->len; i++) {
    const TmKeptChange *change = &g_array_index(changes, TmKeptChange, i);
    if (change->lasts)
      g_array_append_val(lasting, *change);
    else
      freed += fmax(change->bytes, 0);
  }
  g_autoptr(GArray) points = tm_kept_changes_sum_up(lasting, course->life->span);
  TmInterval proven = {window.start, window.start + length};
  const GArray *made = freed > 0 ? tm_course_allocations(course, proven) : NULL;
  TmRiseGrid grid = made ? tm_grid_by_work(made, proven) : tm_grid_by_time(proven);
  if (grid.times[TM_RISE_PARTS * 3 / 4] < window.start + length / 2)
    grid = tm_grid_by_time(proven);
  TmPoint marks[5];
  double gains[4] = {0};
  for (int i = 0; i <= 4; i++) {
    double time = grid.times[TM_RISE_PARTS * i / 4];
    marks[i] = (TmPoint){time, tm_point_until(points, time)->value};
    if (i > 0)
      gains[i - 1] = marks[i].value - marks[i - 1].value;
  }
  TmRise rise = {judge_quarters(gains, freed), marks[1], marks[4]};
  *error = tm_kept_changes_error(lasting, rise.from.time, rise.to.time);
  if (freed < gains[1])
    tm_course_excuse_if_over(course, points, window, 0, &rise);
  tm_course_doubt_if_soon_after_boot(course, &rise);
  return rise;
}

TmRise tm_lasting_judge_buffers(const TmCourse *course, const GArray *changes, TmInterval window)
{
  double quarter = (window.end - window.start) / 4, warm = window.start + quarter, gain = 0;
  for (guint i = 0; i < changes->len; i++) {
    const TmKeptChange *change = &g_array_index(changes, TmKeptChange, i);
    if (change->is_resize && change->lasts && change->time > warm && change->time <= window.end)
      gain += change->bytes;
  }
  double resident = tm_gain_within(course->resident, warm, window.end);
  double late = tm_gain_within(course->resident, window.end - quarter, window.end);
  gboolean fills = gain >= MIN_BUFFER_GAIN && gain >= resident / 2 &&
                   late >= MIN_LATE_PART * fmax(resident, gain / 2);
  return (TmRise){fills ? TM_RISE_SUSTAINED : TM_RISE_NONE, {warm, 0}, {window.end, gain}};
}
