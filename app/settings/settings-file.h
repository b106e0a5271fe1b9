/* Settings on disk. A `path` of NULL is the user's own settings.ini. */
#pragma once

#include "core/settings.h"

char *tm_settings_default_path(void);

/* The user's own file may be absent, which gives the defaults. Errors name the file. */
TmSettings *tm_settings_load(const char *path, GError **error);

/* Any file in the format. Errors do not name it. */
TmSettings *tm_settings_read(const char *path, GError **error);

/* Atomic. Rows with no text yet are left out. */
gboolean tm_settings_save(const TmSettings *settings, const char *path, GError **error);

/* Renames the user's file to an unused name beside it, and returns that. */
char *tm_settings_set_aside(GError **error);

/* One step of undo that outlives the process, in the user's cache. */
void tm_settings_remember_removal(const TmSettings *before, const TmSettings *after,
                                  const char *path);
gboolean tm_settings_undo_remembered(TmSettings *settings, const char *path, GError **error);
void tm_settings_forget_removal(const char *path);

/* Held from loading to saving, so that edits made at the same moment are all kept. */
typedef struct TmSettingsLock TmSettingsLock;
TmSettingsLock *tm_settings_lock(const char *path);
void tm_settings_unlock(TmSettingsLock *lock);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmSettingsLock, tm_settings_unlock)
