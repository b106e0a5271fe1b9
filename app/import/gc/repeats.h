/* Finds the earlier copy of a GC that the input shows twice. */
#pragma once

#include "import/gc/gc-import.h"

typedef struct TmRepeats TmRepeats;

/* Borrows `gcs`. */
TmRepeats *tm_repeats_new(const TmGcTable *gcs);
void tm_repeats_free(TmRepeats *repeats);

/* Returns the row that `record`, the next of `batch`, repeats, or TM_NONE. */
guint32 tm_repeats_find(TmRepeats *repeats, const TmGcBatch *batch, const TmGcRecord *record);

/* Call after adding or updating `row` as the next of `batch`. */
void tm_repeats_note(TmRepeats *repeats, const TmGcBatch *batch, guint32 row);

/* Whether a time was rounded to milliseconds, as in reports, or read from a coarse clock. */
gboolean tm_time_is_coarse(double seconds);
