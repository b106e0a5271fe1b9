/* Made-up growing recordings, for tests of what is built from one snapshot to the next. */
#pragma once

#include "core/session.h"

/* What a reader would have of a seeded recording after `second` seconds, in each of which a busy
 * process runs about `rate` GCs, and each of its threads as many calls. Processes start late,
 * report late and leave GCs and calls unfinished. */
TmSession *random_snapshot(guint32 seed, guint second, guint rate);
