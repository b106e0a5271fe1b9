#pragma once

#include <glib.h>

/* Whether one of a growing session's warnings says that a heap snapshot was refused, was lost or
 * has to wait. */
gboolean tm_warning_is_snapshot_news(const char *warning);
