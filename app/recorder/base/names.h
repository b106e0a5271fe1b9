/* Ruby's names as UTF-8, whatever encoding their source had. Works in any hook. Each function's
 * result is good until its next call, or until Ruby allocates. */
#pragma once

#include "recorder/base/vm.h"

/* NULL for nil. */
const char *tm_name_of_string(VALUE string);

const char *tm_name_of_id(ID name);

/* NULL while it has no lasting name. */
const char *tm_name_of_module(VALUE module);
