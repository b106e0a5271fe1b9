/* exit! and exec end a process image without running any clean-up. They are replaced by methods
 * that do the same, after writing the last figures. */
#pragma once

#include "recorder/base/ruby-api.h"

/* Adds wrap_exit(holder, name) to `native`. */
void tm_exits_define(VALUE native);
