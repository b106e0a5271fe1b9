/* What a session says about each process. */
#pragma once

#include "recorder/base/ruby-api.h"

/* Keeps copies, for this process and for its forks. */
void tm_facts_gather(VALUE program, VALUE library_dirs);

/* Needs the lock. */
void tm_facts_write(size_t gc_count);
