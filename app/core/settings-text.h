/* Settings as a versioned key file: the form of settings.ini, and of a session's copy. */
#pragma once

#include "core/settings.h"

char *tm_settings_to_text(const TmSettings *settings);

/* Fails with TM_ERROR_BAD_INPUT or TM_ERROR_TOO_NEW. */
TmSettings *tm_settings_from_text(const char *text, gsize length, GError **error);
