/* Holds the history within its disk budget. */
#pragma once

#include "launch/history/kept-run.h"

/* Small runs would otherwise make an endless list. */
#define TM_HISTORY_MAX_UNNAMED 100

/* Which of `runs` (TmKeptRun, newest first) no longer fit in `budget` bytes. A named run and the
 * newest are never among them. The items are borrowed. */
GPtrArray *tm_history_choose_excess(const GPtrArray *runs, guint64 budget);

/* Deletes those. Returns what the user must be told, or NULL. */
char *tm_history_trim(guint64 budget);

/* What the runs take, and what the next one will remove. */
char *tm_history_describe_use(const GPtrArray *runs, guint64 budget);
