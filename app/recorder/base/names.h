/* Ruby's names as UTF-8, whatever encoding their source had. Works in any hook. Each function's
 * result is good until its next call, or until Ruby allocates. */
#pragma once

#include "recorder/base/vm.h"

/* For a heap snapshot's child, which cannot load a converter: from now on a name states its
 * encoding instead, as in format/packed-heap.h. */
void tm_names_stop_converting(void);

/* NULL for nil. */
const char *tm_name_of_string(VALUE string);

const char *tm_name_of_id(ID name);

/* NULL while it has no lasting name. */
const char *tm_name_of_module(VALUE module);
