/* Copies a recording's spools into a session file as they grow. */
#pragma once

#include "format/frame.h"
#include "launch/folder.h"

typedef struct TmSessionWriter TmSessionWriter;

/* With `keep_old`, a file already at `path` is replaced only once there is something to put in
 * its place. `folder` must outlive the writer. */
TmSessionWriter *tm_session_writer_new(TmFolder *folder, const char *path, gboolean keep_old,
                                       GError **error);
void tm_session_writer_free(TmSessionWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmSessionWriter, tm_session_writer_free)

/* Copies what is new. A failure to write is kept for tm_session_writer_finish(). */
void tm_session_writer_drain(TmSessionWriter *writer);

/* Tells the recorders to stop, gives them a moment to, and ends the file. `end` is NULL for a
 * recording that was abandoned. */
gboolean tm_session_writer_finish(TmSessionWriter *writer, const TmCommandEnd *end, GError **error);

/* Why the session holds no process, or NULL if it holds one. */
GError *tm_session_writer_explain_emptiness(const TmSessionWriter *writer,
                                            const char *const *command, int exit_status);

void tm_append_number(GByteArray *fields, guint64 number);
void tm_append_text(GByteArray *fields, const char *text);
void tm_append_frame(GByteArray *file, TmFrameType type, const GByteArray *fields);

/* Sets errno on failure. */
gboolean tm_write_all(int fd, const guint8 *bytes, gsize length);
