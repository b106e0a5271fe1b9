/* Opens any supported input by its content. These block: the window calls them on a worker. */
#pragma once

#include "core/progress.h"
#include "core/session.h"

/* A `path` of "-" is standard input. Input that holds no per-GC record for a reason that can be
 * told is no error: it gives an empty session with a warning and a snippet. */
TmSession *tm_load_file(const char *path, TmProgress *progress, GError **error);
TmSession *tm_load_bytes(GBytes *bytes, TmProgress *progress, GError **error);

/* For results that depend only on those times: a session file may be left `partly_read`. */
TmSession *tm_load_range(const char *path, TmInterval times, TmProgress *progress, GError **error);

/* Several recordings (see core/hosts.h), heap dumps, or logs of GC.stat (core/memory-import.h), as
 * one session. Any other set of files is an error. One path may be of any kind. `paths` ends with
 * NULL. */
TmSession *tm_load_files(const char *const *paths, TmProgress *progress, GError **error);

/* These read only the file's beginning. */
gboolean tm_file_is_session(const char *path);
gboolean tm_file_is_heap_dump(const char *path);
