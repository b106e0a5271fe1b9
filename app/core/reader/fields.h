/* What the fields of records mean, for the session reader and for those who follow a recording as
 * it goes. */
#pragma once

#include "format/record.h"
#include "format/states.h"

#include <glib.h>
#include <math.h>

/* In nanoseconds. */
typedef struct {
  double pause, mark, sweep, cpu, span, longest;
} TmGcSums;

/* In nanoseconds; `offset` is from its GC's start. */
typedef struct {
  double offset, duration, mark, sweep;
} TmStallFields;

/* Valid UTF-8, or NULL for an empty text. */
char *tm_take_string(TmFields *fields);

/* Both halves of a TEXT record's, as valid UTF-8. */
char *tm_take_long_string(TmFields *fields);

static inline double tm_take_figure(TmFields *fields)
{
  return (double)tm_take_number(fields);
}

static inline double tm_take_seconds(TmFields *fields)
{
  return tm_take_figure(fields) / 1e9;
}

/* A figure stored plus one. */
static inline double tm_take_optional(TmFields *fields)
{
  guint64 number = tm_take_number(fields);
  return number ? (double)(number - 1) : NAN;
}

static inline TmThreadState tm_take_state(TmFields *fields)
{
  guint64 number = tm_take_number(fields);
  return number < TM_N_THREAD_STATES ? (TmThreadState)number : TM_THREAD_UNKNOWN;
}

/* Takes a GC_STALL's fields, and adds them to `sums`. */
static inline TmStallFields tm_take_stall(TmFields *fields, TmGcSums *sums)
{
  TmStallFields stall = {tm_take_figure(fields)};
  stall.duration = tm_take_figure(fields);
  stall.mark = tm_take_figure(fields);
  stall.sweep = tm_take_figure(fields);
  sums->cpu += tm_take_figure(fields);
  sums->pause += stall.duration;
  sums->mark += stall.mark;
  sums->sweep += stall.sweep;
  sums->longest = MAX(sums->longest, stall.duration);
  sums->span = MAX(sums->span, stall.offset + stall.duration);
  return stall;
}

/* Takes the parts of a STATES record of `length` nanoseconds. They add up to it. */
static inline void tm_take_state_seconds(TmFields *fields, guint64 length,
                                         double seconds[TM_N_THREAD_STATES])
{
  for (TmThreadState state = TM_THREAD_RUNNING; state < TM_N_THREAD_STATES; state++) {
    guint64 stated = tm_take_number(fields), time = MIN(stated, length);
    seconds[state] = (double)time / 1e9;
    length -= time;
  }
  seconds[TM_THREAD_UNKNOWN] = (double)length / 1e9;
}

/* Of a Collect method's call, by its TmCallFlags. */
static inline gboolean tm_call_is_request(guint64 flags)
{
  return !(flags & (TM_CALL_FLAG_NESTED | TM_CALL_FLAG_UNCOUNTED | TM_CALL_FLAG_OF_LABEL));
}
