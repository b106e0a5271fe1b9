/* Finds GC records anywhere in a Marshal document. */
#pragma once

#include "core/session.h"
#include "import/decode/value.h"

/* `dumps` is the list of top-level values. */
TmSession *tm_gc_values_read(const TmValue *dumps, GError **error);
