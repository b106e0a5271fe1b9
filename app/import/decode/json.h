/* The one wrapper around the JSON parser, for formats that are whole documents. */
#pragma once

#include "import/decode/input.h"
#include "import/decode/value.h"

/* Reads values up to the end of the input, or up to other text after a whole value.
 * Input that stops early gives values marked as cut. */
TmValueTree *tm_json_read(TmInput *input, GError **error);
TmValueTree *tm_json_read_text(const char *text, gsize length, GError **error);

/* What one block of `text` holds, to recognise a format by; NULL if it is not JSON. */
TmValueTree *tm_json_read_prefix(const char *text, gsize length);
