/* When collection was ON in a process. The state is per thread; a process is ON while any of its
 * threads is. */
#pragma once

#include "chart/timeline/paged-array.h"
#include "core/session.h"

typedef enum {
  TM_BAND_ABSENT,     /* the process was not running */
  TM_BAND_OFF,        /* in every thread */
  TM_BAND_PAUSED,     /* for all threads, by the user */
  TM_BAND_UNKNOWN,    /* no stored call was open, but short ones were being dropped */
  TM_BAND_PARTLY_OFF, /* normally ON, and a Don't Collect was open in some of its threads */
  TM_BAND_ON,
} TmBandKind;

#define TM_NO_COLLECTOR G_MAXUINT16

typedef struct {
  guint16 kind;      /* TmBandKind */
  guint16 collector; /* that brought this about, or TM_NO_COLLECTOR */
} TmBandState;

/* It lasts until the next one starts. */
typedef struct {
  double start;
  TmBandState state;
} TmBandChange;

typedef struct {
  TmPagedArray changes; /* TmBandChange, by start; the first starts at minus infinity */

  /* What the states rest on, apart from calls and pauses. */
  TmInterval life;
  guint n_threads;
  double first_all_off; /* from when the number of threads has mattered, or INFINITY */
} TmStateBand;

/* One band for each of a recording's processes. */
typedef struct TmStateBands TmStateBands;

/* `older_bands` are those of `older`, or both are NULL; neither is kept. If that is an earlier
 * snapshot, the work is in proportion to the calls since the first moment at which the two differ.
 */
TmStateBands *tm_state_bands_new(const TmSession *session, const TmSession *older,
                                 const TmStateBands *older_bands);
void tm_state_bands_free(TmStateBands *bands);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmStateBands, tm_state_bands_free)

const TmStateBand *tm_state_bands_get(const TmStateBands *bands, guint32 process);

/* The index of the state at `time`. The nearer the `guess`, the quicker. */
guint tm_state_band_find(const TmStateBand *band, double time, guint guess);

static inline const TmBandChange *tm_state_band_change(const TmStateBand *band, guint index)
{
  return tm_paged_array_at(&band->changes, index);
}

static inline TmBandState tm_state_band_state(const TmStateBand *band, guint index)
{
  return tm_state_band_change(band, index)->state;
}

/* A translated phrase such as "ON through Server#handle". */
char *tm_band_state_describe(TmBandState state, const TmSession *session);
