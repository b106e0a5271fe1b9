#pragma once

#include <gtk/gtk.h>

void tm_recent_files_add(const char *path);

/* Fills the menu with "win.open-path" items for those that still exist, newest first. */
void tm_recent_files_fill(GMenu *menu);
