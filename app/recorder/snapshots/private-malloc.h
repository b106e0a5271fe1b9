/* At the instant of a fork, another thread may hold one of malloc's locks. libc's fork() takes them
 * all first, but it also runs every library's pthread_atfork() handlers, which stop and start the
 * program's threads. A snapshot's child does without both, and leaves malloc alone. */
#pragma once

#include <stdbool.h>

/* In the child: points every loaded library's calls of malloc and its kin to an allocator for one
 * thread. Older blocks can still be measured and reallocated, and freeing one does nothing. */
bool tm_use_private_malloc(void);
