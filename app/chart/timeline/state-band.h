/* When collection was ON in a process. The state is per thread; a process is ON while any of its
 * threads is. */
#pragma once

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

/* Each state lasts until the next one starts. The first starts at minus infinity. */
typedef struct {
  GArray *starts; /* double, rising */
  GArray *states; /* TmBandState */
} TmStateBand;

/* One band for each of a recording's processes. */
GArray *tm_state_bands_new(const TmSession *session);

/* The index of the state at `time`. The nearer the `guess`, the quicker. */
guint tm_state_band_find(const TmStateBand *band, double time, guint guess);

static inline TmBandState tm_state_band_state(const TmStateBand *band, guint index)
{
  return g_array_index(band->states, TmBandState, index);
}

/* A translated phrase such as "ON through Server#handle". */
char *tm_band_state_describe(TmBandState state, const TmSession *session);
