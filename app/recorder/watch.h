/* The hooks that report calls of collectors' methods. */
#pragma once

#include "recorder/ruby-api.h"

void tm_watch_define(VALUE native);
void tm_watch_stop(void);

/* A C method or an attribute has no body to hook, so it needs a hook on every C call. */
void tm_watch_c_calls(VALUE owner, ID name);
bool tm_watch_sees_c_calls(void);

/* Whether there are collectors, and this Ruby's method tables can be read. */
bool tm_watch_reads_tables(void);
