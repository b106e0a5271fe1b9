#pragma once

#include <stdint.h>

/* The bytes that this process could still take: the least of what the machine has available, what
 * it would still commit after a fork, and what each of its control groups allows. UINT64_MAX where
 * Linux tells none. /proc and /sys are looked for under `root`. Not for two threads at once. */
uint64_t tm_spare_memory(const char *root);
