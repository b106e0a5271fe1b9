#pragma once

#include <stdint.h>

/* How many seccomp filters the calling thread is under; at most 1 where Linux does not count. */
uint32_t tm_count_system_call_filters(void);
