/* What a source file's path says about where its code came from. */
#pragma once

#include <glib.h>

/* The name of the gem that holds the file, or NULL. */
char *tm_path_get_gem(const char *path);

/* The part of the path inside a standard library at its usual place, or NULL. */
char *tm_path_in_usual_library(const char *path);

/* Whether the file lies in either, or is a part of Ruby itself. */
gboolean tm_path_is_library(const char *path);
