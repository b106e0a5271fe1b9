/* Copies a recording's spools into a session file as they grow. */
#pragma once

#include "core/progress.h"
#include "format/frame.h"
#include "launch/folder.h"
#include "launch/live/events.h"

typedef struct TmSessionWriter TmSessionWriter;

typedef enum {
  TM_WRITING_FRESH,
  TM_WRITING_OVER_OLD, /* a file already there is replaced only once there is something new */
  TM_WRITING_RECOVERY, /* takes nothing from the folder, so that it can be tried again */
} TmWriting;

/* `folder` must outlive the writer. */
TmSessionWriter *tm_session_writer_new(TmFolder *folder, const char *path, TmWriting writing,
                                       GError **error);
void tm_session_writer_free(TmSessionWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmSessionWriter, tm_session_writer_free)

/* For an abandoned folder: copies what its first writer had already taken from the spools. */
gboolean tm_session_writer_replay(TmSessionWriter *writer, TmProgress *progress, GError **error);

/* To listen to, from before the first drain until the finish. The writer owns it. */
TmEvents *tm_session_writer_get_events(TmSessionWriter *writer);

/* Copies what is new. A failure to write is kept for tm_session_writer_finish(). */
void tm_session_writer_drain(TmSessionWriter *writer);

/* Those that have written anything, as of the last drain. */
guint64 tm_session_writer_count_images(const TmSessionWriter *writer);

/* Has tm_session_writer_finish() leave out the heap snapshots that are still being written, once
 * `*flag` is set. Any thread may set it, with g_atomic_int_set(). */
void tm_session_writer_hurry_on(TmSessionWriter *writer, const gboolean *flag);

/* Tells the recorders to stop, gives them a moment to, and ends the file. `end` is NULL for a
 * recording that was abandoned. */
gboolean tm_session_writer_finish(TmSessionWriter *writer, const TmCommandEnd *end, GError **error);

/* Why the session holds no process, or NULL if it holds one. */
GError *tm_session_writer_explain_emptiness(const TmSessionWriter *writer,
                                            const char *const *command, int exit_status);
