/* Imported data that tells of memory alone. Such a session has no GCs (`has_gc_data` is FALSE), no
 * profile and no sampled objects. */
#pragma once

#include "core/session.h"

/* One process without counters, and a heap snapshot with its graph for each dump, oldest first.
 * The clock is TM_CLOCK_ORDER, and their times are 1, 2 and so on. */
static inline gboolean tm_session_is_heap_dump(const TmSession *session)
{
  return !session->recorded && session->heap_snapshots->len > 0;
}

/* A process for each pid and restart, with whichever counters its lines had. One process has at
 * least three readings; others may have one. The clock is TM_CLOCK_WALL, from the first reading, or
 * TM_CLOCK_ORDER, where a time is the reading's position in the log. */
static inline gboolean tm_session_is_stat_log(const TmSession *session)
{
  return !session->recorded && session->processes->len > 0 &&
         tm_session_process(session, 0)->counters;
}

typedef enum {
  TM_HINT_COMMAND, /* points to `tidemark-cli memory` */
  TM_HINT_PAGE,    /* points to the Memory page */
} TmMemoryHint;

/* For views of other things: what the data is, and where to see it. NULL for any other session. */
const char *tm_memory_import_hint(const TmSession *session, TmMemoryHint hint);
