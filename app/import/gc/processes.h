/* Decides whose each GC is. Ruby's records do not say, so unless they carry a pid, this
 * goes by the clock: in one process it never runs backwards. */
#pragma once

#include "import/gc/gc-import.h"

typedef struct TmProcessFinder TmProcessFinder;

/* Borrows `session`, and adds its processes. */
TmProcessFinder *tm_process_finder_new(TmSession *session);
void tm_process_finder_free(TmProcessFinder *finder);

/* For `record`, the next of `batch`, which is about to become the session's last row. */
guint32 tm_process_finder_find(TmProcessFinder *finder, const TmGcBatch *batch,
                               const TmGcRecord *record);

/* Makes one process of all, if the guesses came to nothing. */
void tm_process_finder_finish(TmProcessFinder *finder, TmGcNotes *notes);
