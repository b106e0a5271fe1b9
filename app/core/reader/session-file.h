/* Reads .tidemark files. A cut or damaged one opens up to its last good frame, with a warning. */
#pragma once

#include "core/progress.h"
#include "core/session.h"

/* Whether input that begins with these bytes is a session file. Sixteen are enough. */
gboolean tm_session_file_recognise(const guint8 *head, gsize length);

/* Whether a recording is writing to the file now. */
gboolean tm_session_file_is_growing(const char *path);

/* Reads from the file's first byte. `size` is for progress only; 0 where unknown. */
TmSession *tm_session_file_read(GInputStream *input, goffset size, gboolean growing,
                                TmProgress *progress, GError **error);

/* "SIGKILL", or the number where it has no name. */
char *tm_signal_name(int signal);
