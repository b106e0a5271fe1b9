/* What is remembered between runs, apart from the set-up: window size, last command, recent files.
 */
#pragma once

#include <gtk/gtk.h>

/* Works from the build folder and from any prefix. NULL if the schema is not installed. */
GSettings *tm_window_state_new(void);

void tm_recent_files_add(const char *path);

/* Fills the menu with "win.open-path" items for those that still exist, newest first. */
void tm_recent_files_fill(GMenu *menu);
