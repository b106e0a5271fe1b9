/* Opens the recording's files: by their paths, or through the launcher's door for a process that
 * has changed its user or its root folder. Descriptors are the caller's to close at once. */
#pragma once

#include "format/spool.h"

/* Keeps copies, for this process and for its forks. */
bool tm_access_init(const char *folder);

/* NULL if the session is over or out of reach. */
TmControl *tm_access_map_control(void);

/* Returns a new, empty spool for this process image, or -1 with errno set. */
int tm_access_create_spool(void);

/* Lengthens that spool. Returns an errno value. */
int tm_access_extend_spool(uint64_t length);

/* Returns a new, empty file for a heap snapshot, or -1 with errno set. */
int tm_access_create_heap_file(void);
