/* A server that crashes is started again with the same options, which must not cost the recording
 * of that crash. */
#pragma once

#include <glib.h>

/* If `path` holds a session that was cut short or whose program failed, renames it with `stem`, and
 * returns a sentence that says so. Otherwise NULL. */
char *tm_wreck_set_aside(const char *path, const char *stem);
