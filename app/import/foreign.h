/* Formats that people bring to a profiler, but that Tidemark does not read. */
#pragma once

#include "import/decode/input.h"

/* Fails, naming the format, only if the input's beginning leaves no doubt of it. */
gboolean tm_check_not_foreign(const TmInput *input, GError **error);
