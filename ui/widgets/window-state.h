/* What is remembered between runs, apart from the set-up: window size, last command, disk budget.
 */
#pragma once

#include <gio/gio.h>

/* Works from the build folder and from any prefix. NULL if the schema is not installed. */
GSettings *tm_window_state_new(void);

/* The bytes that the history of runs may take. With no `state` the user's choice is unknown, so
 * there is no limit. */
guint64 tm_window_state_get_budget(GSettings *state);
