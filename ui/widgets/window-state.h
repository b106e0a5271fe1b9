/* What is remembered between runs, apart from the set-up: window size and last command. */
#pragma once

#include <gio/gio.h>

/* Works from the build folder and from any prefix. NULL if the schema is not installed. */
GSettings *tm_window_state_new(void);
