/* The program's descriptors are its own: it may count them, close them all or use them up. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Gives the calling thread an empty table of descriptors, apart from the program's. Before Linux
 * 5.9 it goes on sharing theirs. */
void tm_descriptors_go_private(void);

/* Calls `work`, which must close what it opens and return an errno value. If that is EMFILE, calls
 * it again on a thread with descriptors of its own. */
int tm_with_descriptors(int (*work)(void *data), void *data);

/* Reads the start of a file as a string, in one call, as /proc wants. */
bool tm_read_small_file(const char *path, char *text, size_t size);
