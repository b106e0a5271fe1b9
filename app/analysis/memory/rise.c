#include "analysis/memory/rise.h"

#include <math.h>

#define MIN_POINTS 4
#define MIN_PART_OF_SIZE 0.05
/* Parts of the whole gain. Of three equal steps, a straight line has a third in each, and a
 * logarithm, which is how caches fill and malloc fragments, has a fifth in the last. */
#define MIN_STEP 0.12
#define MIN_LAST_STEP 0.23
#define MIN_LAST_HALF_STEP 0.05
#define MIN_NEW_HEIGHT 0.25
/* Of the gain, by which a rise has begun; and of its time, which makes that late. */
#define ONSET_PART 0.03
#define MIN_FLAT_PART 0.1

/* Places on the grid. A program may tidy up as it ends, so the last part is left out. */
enum {
  WARM = 7,
  LATE = 19,
  END = TM_RISE_PARTS - 1,
};

/* At each time of the grid. */
typedef struct {
  double floor[TM_RISE_PARTS + 1];   /* the least that is still to come: what is never given back */
  double ceiling[TM_RISE_PARTS + 1]; /* the most so far, since warming up */
} Envelope;

double tm_rise_size_at(const GArray *points, double time)
{
  guint count = tm_count_until(points, time);
  if (count == 0 || count == points->len)
    return tm_point_at(points, MAX(count, 1) - 1)->value;
  const TmPoint *before = tm_point_at(points, count - 1);
  const TmPoint *after = tm_point_at(points, count);
  return before->value +
         (after->value - before->value) * (time - before->time) / (after->time - before->time);
}

static Envelope measure_envelope(const GArray *points, const TmRiseGrid *grid)
{
  Envelope envelope = {0};
  for (int i = WARM; i <= END; i++) {
    double size = tm_rise_size_at(points, grid->times[i]);
    envelope.floor[i] = envelope.ceiling[i] = size;
  }
  for (int i = WARM; i < END; i++) {
    guint end = tm_count_until(points, grid->times[i + 1]);
    for (guint at = tm_count_until(points, grid->times[i]); at < end; at++) {
      envelope.floor[i] = MIN(envelope.floor[i], tm_point_at(points, at)->value);
      envelope.ceiling[i + 1] = MAX(envelope.ceiling[i + 1], tm_point_at(points, at)->value);
    }
    envelope.ceiling[i + 1] = MAX(envelope.ceiling[i + 1], envelope.ceiling[i]);
  }
  for (int i = END - 1; i >= WARM; i--)
    envelope.floor[i] = MIN(envelope.floor[i], envelope.floor[i + 1]);
  return envelope;
}

static gboolean is_sustained(const Envelope *envelope, int first, double least)
{
  const double *floor = envelope->floor;
  int step = (END - first) / 3;
  double gain = floor[END] - floor[first];
  return gain >= least && floor[first + step] - floor[first] >= MIN_STEP * gain &&
         floor[END - step] - floor[first + step] >= MIN_STEP * gain &&
         floor[END] - floor[END - step] >= MIN_LAST_STEP * gain &&
         floor[END] - floor[END - step / 2] >= MIN_LAST_HALF_STEP * gain &&
         envelope->ceiling[END] - envelope->ceiling[first + step] >= MIN_NEW_HEIGHT * gain;
}

static TmRise make_rise(TmRiseShape shape, const GArray *points, double from, double to)
{
  return (TmRise){shape, *tm_point_until(points, from), *tm_point_until(points, to)};
}

TmRise tm_rise_judge(const GArray *points, const TmRiseGrid *grid, double least)
{
  const double *times = grid->times;
  double end = times[TM_RISE_PARTS];
  if (tm_count_until(points, end) < tm_count_until(points, times[0]) + MIN_POINTS)
    return (TmRise){TM_RISE_UNSEEN};
  Envelope envelope = measure_envelope(points, grid);
  least = fmax(least, MIN_PART_OF_SIZE * envelope.floor[WARM]);
  if (tm_rise_size_at(points, end) < envelope.floor[END] - least)
    end = times[END];

  if (is_sustained(&envelope, WARM, least))
    return make_rise(TM_RISE_SUSTAINED, points, times[WARM], end);
  /* A leak may start late. Over so short a stretch it takes more to tell. */
  if (is_sustained(&envelope, LATE, 2 * least))
    return make_rise(TM_RISE_SUSTAINED, points, times[LATE], end);
  int last_step = END - (END - WARM) / 3;
  if (envelope.floor[END] - envelope.ceiling[last_step] >= least / 2)
    return make_rise(TM_RISE_UNCLEAR, points, times[last_step], end);
  return (TmRise){TM_RISE_NONE};
}

void tm_rise_skip_flat_start(const GArray *points, TmRise *rise)
{
  double gain = tm_rise_gain(rise);
  if (rise->shape != TM_RISE_SUSTAINED || !(gain > 0))
    return;
  const TmPoint *onset = tm_point_until(points, rise->from.time);
  while (onset->time < rise->to.time && onset->value <= rise->from.value + ONSET_PART * gain)
    onset++;
  /* A series that rises in large steps is flat between any two. */
  double flat = (onset->time - rise->from.time) / (rise->to.time - rise->from.time);
  if (flat > fmax(MIN_FLAT_PART, 2 * (onset->value - rise->from.value) / gain))
    rise->from = *onset;
}
