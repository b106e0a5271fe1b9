/* Whom a process descends from, and whose it is. */
#pragma once

#include "launch/proc/process.h"

/* How many generations `pid` is below `ancestor`: 0 for the same process, -1 if it is not. */
int tm_process_depth_below(GPid pid, GPid ancestor);

/* Whether it or one of its ancestors is a tidemark-cli. */
gboolean tm_process_is_under_cli(GPid pid);

/* Whether `user` is its real or its effective user. */
gboolean tm_process_runs_as(GPid pid, uid_t user);
