/* Stretches of time in which GCs are known to have run that the data does not hold. */
#pragma once

#include "core/session.h"

typedef struct {
  TmInterval times;
  guint32 process;
} TmGcGap;

/* TmGcGaps, by start. Ruby numbers its GCs, so a gap lies between two whose numbers are not
 * consecutive; in a recording it may also lie before a process's first, or after its last. */
GArray *tm_gc_gaps_find(const TmSession *session);

/* The TmIntervals that one process's gaps cover, or with TM_NONE anyone's: apart and in order. */
GArray *tm_gc_gaps_unite(const GArray *gaps, guint32 process);
