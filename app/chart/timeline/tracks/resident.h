/* Resident memory on the timeline, from the readings that a recording has whether or not GC runs.
 */
#pragma once

#include "chart/timeline/frame.h"

/* One column's range of values, and the value that then holds until `right`. */
typedef struct {
  double left, right;
  double low, high; /* low > high where there is none */
  double last;      /* NAN leaves a gap */
  guint32 row;      /* of the GC that `last` is from, if it is from one */
} TmSizeStep;

/* TmPoints, or NULL. */
const GArray *tm_resident_readings(const TmSession *session, guint32 process);

/* The TmSteps in view. */
GArray *tm_resident_steps(const TmTimelineFrame *frame, const GArray *readings);

/* The `low` and `high` of the values that hold within `times`. */
TmSizeStep tm_resident_range(const GArray *readings, TmInterval times);

/* Replaces the card's lines with the parts at the reading that holds at `time`, if one does. */
void tm_resident_fill_card(GArray *card, const TmSession *session, guint32 process, double time);
