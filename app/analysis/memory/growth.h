/* Judges whether a process's memory grows once it has warmed up, and what the data says of why. */
#pragma once

#include "analysis/memory/course.h"

typedef enum {
  TM_GROWTH_UNKNOWN, /* it was seen too briefly, or the data has no sizes */
  TM_GROWTH_STEADY,
  TM_GROWTH_UNCLEAR, /* it rose, but may yet level off or be freed */
  TM_GROWTH_GROWING,
  TM_GROWTH_UNCOLLECTED, /* it grew while GC was disabled */
} TmGrowthAnswer;

typedef struct {
  TmGrowthAnswer answer;
  TmRise resident;      /* bytes; for TM_GROWTH_UNCOLLECTED, over the time without GC */
  TmRise survivors;     /* sustained only where a major has shown that they are no garbage */
  TmUnit survivor_unit; /* recordings count objects, and GC::Profiler gives their bytes */
  guint majors;         /* during the rise in survivors */

  /* During the rise in resident memory; NAN where unknown. */
  double allocations;   /* objects */
  double survivor_gain; /* in `survivor_unit` */
  double through_ruby;  /* the most bytes of it that Ruby's heap and its own mallocs can explain */
  gboolean gc_resumed;  /* for TM_GROWTH_UNCOLLECTED */
} TmGrowth;

/* Looks at the whole life from boot to `end`, since what follows a range tells a leak from warming
 * up. `range` only settles what that leaves unclear; it may be infinite. */
TmGrowth tm_growth_judge(const TmCourse *course, double end, TmInterval range);

/* The rise that the answer rests on, from TM_GROWTH_UNCLEAR on. */
const TmRise *tm_growth_evidence(const TmGrowth *growth);
