/* Reads .tidemark files. A cut or damaged one opens up to its last good frame, with a warning. */
#pragma once

#include "core/progress.h"
#include "core/session.h"

/* Whether input that begins with these bytes is a session file. Sixteen are enough. */
gboolean tm_session_file_recognise(const guint8 *head, gsize length);

/* Whether a recording is writing to the open file now. */
gboolean tm_session_file_is_growing(int fd);

/* Reads a regular file, which stays open. What happened in `times` is all there, and so are all
 * processes, threads and warnings; chunks of other times may be left `partly_read`. */
TmSession *tm_session_file_read(int fd, TmInterval times, TmProgress *progress, GError **error);

/* From the file's first byte. */
TmSession *tm_session_stream_read(GInputStream *input, GError **error);

/* "SIGKILL", or the number where it has no name. */
char *tm_signal_name(int signal);
