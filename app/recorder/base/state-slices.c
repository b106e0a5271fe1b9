#include "recorder/base/state-slices.h"

#include "recorder/base/recorder.h"
#include "recorder/base/spool-writer.h"

enum {
  STAYS_PER_MIX = 8, /* a mix ends at the length of so many long stays */

  /* Beyond the allowance, each so many slices double the length that a stay needs. */
  SLICES_PER_FLUSH = 800,
  SLICES_PER_DOUBLING = 100,
  MAX_DOUBLINGS = 10,
};

static struct Pace {
  uint64_t flushed_at;
  uint32_t n_slices; /* that no flush's allowance has covered yet */
  bool is_paused, has_idle;
} pace;

static uint64_t long_stay(void)
{
  uint32_t excess = pace.n_slices > SLICES_PER_FLUSH ? pace.n_slices - SLICES_PER_FLUSH : 0;
  uint32_t doublings = excess / SLICES_PER_DOUBLING;
  return (uint64_t)TM_LONG_STAY_NS << (doublings < MAX_DOUBLINGS ? doublings : MAX_DOUBLINGS);
}

static void skip(TmSlicer *slicer, TmStretch *stretch)
{
  slicer->start += stretch->length;
  *stretch = (TmStretch){0};
}

static void write_slice(TmSlicer *slicer, TmStretch *stretch)
{
  if (stretch->length > 0 && !pace.is_paused) {
    const uint64_t *ns = stretch->times.ns;
    TM_WRITE(TM_RECORD_STATES, slicer->thread_number, slicer->start, stretch->length,
             ns[TM_THREAD_RUNNING], ns[TM_THREAD_GC], ns[TM_THREAD_DESCHEDULED], ns[TM_THREAD_GVL],
             ns[TM_THREAD_BLOCKED], ns[TM_THREAD_WAITING]);
    slicer->idle = TM_THREAD_UNKNOWN;
    pace.n_slices++;
  }
  skip(slicer, stretch);
}

void tm_slicer_end_stay(TmSlicer *slicer)
{
  uint64_t enough = long_stay();
  if (slicer->stay.length >= enough) {
    write_slice(slicer, &slicer->mix);
    write_slice(slicer, &slicer->stay);
    return;
  }
  for (int state = 0; state < TM_N_THREAD_STATES; state++)
    slicer->mix.times.ns[state] += slicer->stay.times.ns[state];
  slicer->mix.length += slicer->stay.length;
  slicer->stay = (TmStretch){0};
  if (slicer->mix.length >= enough * STAYS_PER_MIX)
    write_slice(slicer, &slicer->mix);
}

static void write_all(TmSlicer *slicer)
{
  tm_slicer_end_stay(slicer);
  write_slice(slicer, &slicer->mix);
}

void tm_slicer_close(TmSlicer *slicer)
{
  write_all(slicer);
  if (slicer->idle)
    TM_WRITE(TM_RECORD_STATES, slicer->thread_number, slicer->start);
}

/* The state that it has waited in ever since the last flush, if there is one. */
static TmThreadState idle_state(const TmSlicer *slicer)
{
  if (slicer->start == pace.flushed_at && slicer->mix.length == 0)
    for (TmThreadState state = TM_THREAD_GVL; state <= TM_THREAD_WAITING; state++)
      if (slicer->stay.times.ns[state] == slicer->stay.length)
        return state;
  return TM_THREAD_UNKNOWN;
}

void tm_slicer_flush(TmSlicer *slicer)
{
  TmThreadState state = slicer->stay.length > 0 && !pace.is_paused ? idle_state(slicer) : 0;
  if (!state) {
    /* Each thread has these, however few the allowance is. */
    uint32_t n_slices = pace.n_slices;
    write_all(slicer);
    pace.n_slices = n_slices;
    return;
  }
  if (state != slicer->idle)
    TM_WRITE(TM_RECORD_IDLE, slicer->thread_number, state);
  slicer->idle = state;
  pace.has_idle = true;
  skip(slicer, &slicer->stay);
}

void tm_slicers_end_flush(uint64_t now)
{
  if (pace.has_idle)
    TM_WRITE(TM_RECORD_STATES, 0, pace.flushed_at, now - pace.flushed_at);
  uint32_t left = pace.n_slices > SLICES_PER_FLUSH ? pace.n_slices - SLICES_PER_FLUSH : 0;
  tm_slicers_reset(now);
  pace.n_slices = left;
}

bool tm_slicers_missed_pause(void)
{
  return pace.is_paused != tm_paused();
}

void tm_slicers_reset(uint64_t now)
{
  pace = (struct Pace){.flushed_at = now, .is_paused = tm_paused()};
}
