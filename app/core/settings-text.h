/* Settings as a versioned key file: the form of settings.ini, and of a session's copy. */
#pragma once

#include "core/settings.h"

/* Version 2 added named sets. Text that names none is written as version 1, which every release
 * reads. */
enum {
  TM_SETTINGS_VERSION = 2
};

/* A session's copy: of the sets, only the one in use. */
char *tm_settings_to_text(const TmSettings *settings);
char *tm_settings_to_file_text(const TmSettings *settings);
/* A settings file that holds nothing but this set. */
char *tm_collector_set_to_text(TmCollectorSet set);

/* Fails with TM_ERROR_BAD_INPUT or TM_ERROR_TOO_NEW. */
TmSettings *tm_settings_from_text(const char *text, gsize length, GError **error);

/* Reads a session's copy, which a later Tidemark may have written, and never fails. Unknown keys,
 * groups and versions are passed over, and every collector keeps its row. `warnings` gains a
 * sentence for each thing not understood that could change a figure. An unknown mode is read as
 * TM_MODE_GC, which shows no methods. */
TmSettings *tm_settings_from_session_text(const char *text, gsize length, GPtrArray *warnings);
