/* When --heap takes snapshots unasked. Times are nanoseconds from the session's start. This uses
 * libc alone. */
#pragma once

#include "format/spool.h"

/* One process's. */
typedef struct {
  uint64_t born, next;
  bool is_forked;
} TmSchedule;

void tm_schedule_start(TmSchedule *schedule, uint64_t now, bool is_forked);

bool tm_schedule_is_due(const TmSchedule *schedule, const TmControl *control, uint64_t now);
bool tm_schedule_wants_last(const TmSchedule *schedule, const TmControl *control, uint64_t now);

/* After an attempt at either. */
void tm_schedule_advance(TmSchedule *schedule, TmControl *control, uint64_t now);

/* Has all processes rest in proportion to what the snapshot at `time` cost. */
void tm_schedule_rest(TmControl *control, uint64_t time, uint64_t cost);
