/* Tells a series that keeps rising from one that levels off, or swings up and down. */
#pragma once

#include "core/counters.h"

typedef enum {
  TM_RISE_UNSEEN, /* too few points, or too short a time */
  TM_RISE_NONE,
  TM_RISE_UNCLEAR, /* it rose towards the end, but only then, or ever more slowly */
  TM_RISE_SUSTAINED,
} TmRiseShape;

typedef struct {
  TmRiseShape shape;
  TmPoint from, to; /* points of the series; set from TM_RISE_UNCLEAR on */
} TmRise;

/* The times that cut a stretch into equal parts, by whatever measure of progress. */
#define TM_RISE_PARTS 32
typedef struct {
  double times[TM_RISE_PARTS + 1];
} TmRiseGrid;

/* `points` are TmPoint, in time order. The first quarter of the grid counts as warming up. A rise
 * of less than `least`, or of a small part of the size, is none. */
TmRise tm_rise_judge(const GArray *points, const TmRiseGrid *grid, double least);

/* Moves the start of a sustained rise past a stretch in which it had not yet begun. */
void tm_rise_skip_flat_start(const GArray *points, TmRise *rise);

/* Between two points, on the line that joins them. There must be a point. */
double tm_rise_size_at(const GArray *points, double time);

static inline double tm_rise_gain(const TmRise *rise)
{
  return rise->to.value - rise->from.value;
}
