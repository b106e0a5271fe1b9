/* Sets of collectors as files to pass on. They have the format of the settings file. */
#pragma once

#include "core/settings.h"

/* A `path` of "-" is standard output. */
gboolean tm_set_export(TmCollectorSet set, const char *path, GError **error);

/* The sets of an exported file, or of any settings file. A set with the default name is named after
 * the file. Errors name the file. Any thread may call this. */
TmSettings *tm_sets_read(const char *path, GError **error);

/* Adds the sets of `read` under unused names, so that none is replaced, and switches to the first.
 * Returns sentences on what was added. After an error, `settings` may hold some of them. */
char *tm_sets_import(TmSettings *settings, const TmSettings *read, GError **error);
