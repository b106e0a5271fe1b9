#include "recorder/snapshots/schedule.h"

#define MILLISECOND UINT64_C(1000000)
#define FIRST_AGE (125 * MILLISECOND)
#define HOUR (3600000 * MILLISECOND)

enum {
  COST_RATIO = 20,

  /* Snapshots of passing processes: so many at first, and so many more each time that the
   * recording's length doubles. */
  FIRST_ALLOWANCE = 24,
  ALLOWANCE_STEP = 8,
};
#define ALLOWANCE_TIME (2000 * MILLISECOND)

void tm_schedule_start(TmSchedule *schedule, uint64_t now, bool is_forked)
{
  *schedule = (TmSchedule){now, now + FIRST_AGE, is_forked};
}

/* One that has lived through little of the recording. There is no end to the number of these. */
static bool is_passing(const TmSchedule *schedule, uint64_t now)
{
  return (now - schedule->born) * 4 < now;
}

static bool is_allowed(const TmControl *control, uint64_t now, bool is_last)
{
  uint32_t allowance = FIRST_ALLOWANCE;
  for (uint64_t time = ALLOWANCE_TIME; time < now; time *= 2)
    allowance += ALLOWANCE_STEP;
  /* Half is kept for last snapshots, which say more than first ones. */
  return control->n_passing_snapshots < (is_last ? allowance : allowance / 2);
}

bool tm_schedule_is_due(const TmSchedule *schedule, const TmControl *control, uint64_t now)
{
  return now >= schedule->next && now >= control->snapshots_rest_until &&
         (!is_passing(schedule, now) || is_allowed(control, now, false));
}

bool tm_schedule_wants_last(const TmSchedule *schedule, const TmControl *control, uint64_t now)
{
  /* Its heap is still its parent's. */
  if (schedule->is_forked && now - schedule->born < FIRST_AGE / 2)
    return false;
  return !is_passing(schedule, now) || is_allowed(control, now, true);
}

/* Each gap is in proportion to the age, so a run has one or two in its middle however long it is,
 * and their number grows only with the logarithm of its length. */
void tm_schedule_advance(TmSchedule *schedule, TmControl *control, uint64_t now)
{
  uint64_t age = now - schedule->born;
  schedule->next = now + (age < HOUR ? age * 3 / 4 : age * 3 / 2);
  control->n_passing_snapshots += is_passing(schedule, now);
}

void tm_schedule_rest(TmControl *control, uint64_t time, uint64_t cost)
{
  uint64_t until = time + cost * COST_RATIO;
  if (until > control->snapshots_rest_until)
    control->snapshots_rest_until = until;
}
