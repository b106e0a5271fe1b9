/* Reads GC records from text, in whichever formats it holds them. */
#pragma once

#include "core/session.h"
#include "import/decode/input.h"

TmSession *tm_gc_text_read(TmInput *input, GError **error);
