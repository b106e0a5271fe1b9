/* Asks the kernel about an address that may be stale, where reading it could crash the program. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* False too unless `start` is aligned to a word. Works in any hook. */
bool tm_is_readable(const void *start, size_t size);
