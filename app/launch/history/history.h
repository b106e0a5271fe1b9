/* The runs that were recorded from the window, under $XDG_STATE_HOME/tidemark/runs. Several
 * Tidemarks may use it at once, so nothing is cached. */
#pragma once

#include "launch/history/kept-run.h"

/* TmKeptRun items, newest first. */
GPtrArray *tm_history_list(void);

/* The run whose session is at `path`, which may be NULL; else NULL. */
TmKeptRun *tm_history_find(const char *path);

/* The run that was kept last before that one, or NULL. */
TmKeptRun *tm_history_find_previous(const char *path);

/* Moves a finished, unsaved session here. After a failure it is still where it was. */
TmKeptRun *tm_history_keep(const char *unsaved_path, GError **error);
