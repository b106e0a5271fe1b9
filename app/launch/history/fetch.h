/* Takes a copy of another Tidemark's session into the history. */
#pragma once

#include "core/progress.h"
#include "launch/history/kept-run.h"

/* What the launcher of that program holds so far, or its last session. Blocks. */
TmKeptRun *tm_history_fetch(GPid pid, TmProgress *progress, GError **error);
