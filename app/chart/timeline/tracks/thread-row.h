/* One row of the track of threads: its requests, and beneath them its states. */
#pragma once

#include "chart/timeline/frame.h"

/* From the bottom up. Time of unknown state is left blank. */
extern const TmThreadState TM_STACKED_STATES[TM_N_THREAD_STATES - 1];

typedef struct {
  const TmTimelineFrame *frame;
  const TmThreadLane *lane;
  TmRect room;
  TmRect states;
  TmRect levels[TM_N_REQUEST_LEVELS]; /* of no height where the lane has no requests */
} TmThreadRow;

/* The least that a row needs, and the most that it has use for. */
TmInterval tm_thread_row_heights(const TmThreadLanes *lanes, double line_height);

TmThreadRow tm_thread_row(const TmTrack *track, const TmTimelineFrame *frame, guint lane);

/* A thread's name, or how many share the row. */
char *tm_thread_row_name(const TmThreadRow *row);

void tm_paint_thread_row(const TmThreadRow *row, TmPainter *painter);
void tm_hit_thread_row(const TmThreadRow *row, double x, double y, TmHit *hit);

/* "Running 20%, Blocked 80%"; empty if no state is known. */
char *tm_describe_state_sums(const TmStateSums *sums);
TmStateSums tm_request_state_sums(const TmRequestSlice *request);
