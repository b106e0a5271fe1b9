/* What /proc tells anybody about a process. */
#pragma once

#include <glib.h>

typedef struct {
  GPid pid, parent;
  guint64 born; /* clock ticks after boot: with the id, it names one process for good */
} TmProcessFacts;

/* FALSE if there is none, or it has exited. */
gboolean tm_process_look_up(GPid pid, TmProcessFacts *facts);

/* How many generations `pid` is below `ancestor`: 0 for the same process, -1 if it is not. */
int tm_process_depth_below(GPid pid, GPid ancestor);

/* Whether `user` is its real or its effective user. */
gboolean tm_process_runs_as(GPid pid, uid_t user);

/* FALSE also where we may not look. */
gboolean tm_process_has_recorder(GPid pid);

/* Whether it or one of its ancestors is a tidemark-cli. */
gboolean tm_process_is_under_cli(GPid pid);
