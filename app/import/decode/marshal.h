/* Reads Ruby's Marshal format as plain data. No class is looked up and no code runs: an object is
 * the map of its fields, and a Symbol is text. */
#pragma once

#include "import/decode/input.h"
#include "import/decode/value.h"

gboolean tm_marshal_recognise(const TmInput *input);

/* Reads every dump in the input. Input that stops early gives values marked as cut. */
TmValueTree *tm_marshal_read(TmInput *input, GError **error);
