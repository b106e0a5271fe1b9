/* What is wrong with a set-up, as translated sentences. NULL means that nothing is. */
#pragma once

#include "core/settings.h"

const char *tm_collector_name_fault(const char *name);
const char *tm_filter_fault(const char *pattern, TmFilterKind kind);

/* Why a session with these settings could collect nothing. */
const char *tm_settings_warning(const TmSettings *settings);
