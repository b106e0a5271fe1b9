/* Opens the recording's files: by their paths, or through the launcher's door for a process that
 * has changed its user or its root folder. Descriptors are the caller's to close at once. */
#pragma once

#include "format/spool.h"
#include "format/standby.h"

/* Maps the session's control file as `tm_recorder.control`, and keeps the way there for this
 * process and its forks. `pass` may be NULL. Returns NULL if the session is over or out of reach.
 */
TmControl *tm_access_enter(const char *folder, const char *pass);

/* Whether that is the folder that was entered last. */
bool tm_access_is_in(const char *folder);

/* The control file then reads as zeros until the next is mapped: a hook may yet look at it. */
void tm_access_leave(void);

/* Read-only, or NULL. */
const TmStandbyFile *tm_access_map_standby(const char *path, const char *pass);

/* Leaves the launcher a line on why this process is not recorded. */
void tm_access_decline(const char *folder, const char *reason);

/* Returns a new, empty spool for this process image, or -1 with errno set. */
int tm_access_create_spool(void);

/* Lengthens that spool. Returns an errno value. */
int tm_access_extend_spool(uint64_t length);

/* Returns a new, empty file for a heap snapshot, or -1 with errno set. */
int tm_access_create_heap_file(void);
