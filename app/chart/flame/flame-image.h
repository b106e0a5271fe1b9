#pragma once

#include "analysis/profile/profile.h"
#include "chart/image.h"

/* The whole flame graph, under a line that says what it covers. `profile` must have a tree. */
gboolean tm_flame_write_image(FILE *stream, TmImageFormat format, TmProfile *profile,
                              GError **error);
