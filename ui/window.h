#pragma once

#include "ui/workspace.h"

#define TM_TYPE_WINDOW (tm_window_get_type())
G_DECLARE_FINAL_TYPE(TmWindow, tm_window, TM, WINDOW, AdwApplicationWindow)

TmWindow *tm_window_new(GtkApplication *application, TmSettingsStore *store);
void tm_window_open(TmWindow *self, const char *path);
