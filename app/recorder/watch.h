/* The hooks that report calls of collectors' methods, and the questions that the Ruby half
 * (tidemark_watcher.rb) asks to decide where they go. */
#pragma once

#include "recorder/ruby-api.h"

void tm_watch_define(VALUE native);
void tm_watch_stop(void);
