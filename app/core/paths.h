/* Finds Tidemark's own files, whether it runs from a build folder or from any prefix. */
#pragma once

#include <glib.h>

/* The first that exists of `build_path`, under the build folder of the running program, and
 * `installed_path`, moved along with the program if its prefix was. */
char *tm_paths_find(const char *build_path, const char *installed_path);

/* Adopts the user's locale and binds the translations. */
void tm_locale_init(void);
