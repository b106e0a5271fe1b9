/* Copies a recording's spools into a session file as they grow. */
#pragma once

#include "core/progress.h"
#include "launch/live/events.h"
#include "launch/session-output.h"

typedef struct TmSessionWriter TmSessionWriter;

/* `folder` must outlive the writer. With a `pace` that keeps, the file is a ring. */
TmSessionWriter *tm_session_writer_new(TmFolder *folder, const char *path, TmWriting writing,
                                       TmChunkPace pace, GError **error);
void tm_session_writer_free(TmSessionWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmSessionWriter, tm_session_writer_free)

/* For an abandoned folder: copies what its first writer had already taken from the spools. */
gboolean tm_session_writer_replay(TmSessionWriter *writer, TmProgress *progress, GError **error);

/* To listen to, from before the first drain until the finish. The writer owns it. */
TmEvents *tm_session_writer_get_events(TmSessionWriter *writer);

/* Copies what is new. A failure to write is kept for tm_session_writer_finish(). */
void tm_session_writer_drain(TmSessionWriter *writer);

/* Times are nanoseconds from the session's start. */

/* Where the span that is to be kept begins, by now; 0 unless the file is a ring. */
guint64 tm_session_writer_get_kept_start(const TmSessionWriter *writer);

/* The earliest start, from `since` on, of a request or call that is open; G_MAXUINT64 if none. */
guint64 tm_session_writer_find_open_start(const TmSessionWriter *writer, guint64 since);

/* Lets a ring give up what ends before `time`. */
void tm_session_writer_trim(TmSessionWriter *writer, guint64 time);

/* Has the processes write what they are holding back, and copies that. */
void tm_session_writer_catch_up(TmSessionWriter *writer);

/* A whole session of what has been copied, from `time` on, with these SAVED frames. It can be had
 * after the finish too. */
TmExcerpt *tm_session_writer_excerpt(TmSessionWriter *writer, guint64 time,
                                     const GByteArray *saved);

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
