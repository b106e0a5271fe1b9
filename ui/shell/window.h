#pragma once

#include "ui/widgets/job.h"
#include "ui/widgets/workspace.h"

#define TM_TYPE_WINDOW (tm_window_get_type())
G_DECLARE_FINAL_TYPE(TmWindow, tm_window, TM, WINDOW, AdwApplicationWindow)

/* Both show the new window. */
TmWindow *tm_window_new(GtkApplication *application, TmSettingsStore *store);
TmWindow *tm_window_new_beside(TmWindow *other);

/* A window that is recording, or holds an unsaved session, passes the data to a new one. */
void tm_window_open(TmWindow *self, const char *path);
/* The first file takes the window, and each further one gets its own. `paths` ends with NULL. */
void tm_window_open_each(TmWindow *self, const char *const *paths);
/* Likewise, but sessions open as one, and so do heap dumps. */
void tm_window_open_all(TmWindow *self, const char *const *paths);
/* A recovered recording, which joins the history. */
void tm_window_open_new_run(TmWindow *self, const char *unsaved_path);
void tm_window_open_bytes(TmWindow *self, GBytes *bytes, const char *name);

TmWorkspace *tm_window_get_workspace(TmWindow *self);

/* The job under the header bar, for opening and saving. */
TmJob *tm_window_get_job(TmWindow *self);
