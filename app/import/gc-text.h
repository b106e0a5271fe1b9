/* Reads GC records from text, in whichever formats it holds them. */
#pragma once

#include "core/session.h"
#include "import/decode/input.h"
#include "import/stat/stat-log.h"

/* Until the first record, readings of GC.stat go to `stats`. If there are some and no record, the
 * session is empty and says so. */
TmSession *tm_gc_text_read(TmInput *input, TmStatLog *stats, GError **error);
