/* Rebuilds GCs from the markers in Vernier's profiles. */
#pragma once

#include "core/session.h"
#include "import/decode/value.h"

/* Returns an array for the two functions below. */
GArray *tm_vernier_markers_new(void);

/* Keeps the GC markers of one thread's table. Times become seconds from `origin`, in ms. */
void tm_vernier_markers_add(GArray *markers, const TmValue *table, const TmValue *strings,
                            double origin);

void tm_vernier_add_gcs(TmSession *session, GArray *markers);
