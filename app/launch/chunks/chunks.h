/* Lays out a session file (format/frame.h). Each process's records are copied as they are, and
 * each chunk restates whatever they take from earlier ones. */
#pragma once

#include "launch/chunks/append.h"

typedef struct TmChunks TmChunks;

/* One process image's records. */
typedef struct TmStream TmStream;

/* `session` is the SESSION frame's payload. The file's bytes are appended to `output`, which is
 * borrowed, and which the caller may empty between calls. */
TmChunks *tm_chunks_new(TmFields session, GByteArray *output);
void tm_chunks_free(TmChunks *chunks);

/* Streams belong to `chunks`, and are numbered from 0. One that has ended costs nothing once its
 * chunk has. */
TmStream *tm_chunks_begin_stream(TmChunks *chunks, const char *spool_name);
void tm_chunks_end_stream(TmChunks *chunks, TmStream *stream);

guint64 tm_chunks_count_streams(const TmChunks *chunks);

/* Whether a SESSION frame's payload is this session's. */
gboolean tm_chunks_are_of(const TmChunks *chunks, TmFields session);

/* Takes as many whole records as there are, and returns their length. */
gsize tm_chunks_add_records(TmChunks *chunks, TmStream *stream, TmFields records);

/* For PAUSE, PROBLEM and END, and those of heap snapshots. */
void tm_chunks_add_frame(TmChunks *chunks, TmFrameType type, TmFields payload);

/* Times are nanoseconds from the session's start, and no earlier than any record's so far. */
gboolean tm_chunks_is_due(const TmChunks *chunks, guint64 now);
void tm_chunks_cut(TmChunks *chunks, guint64 now);
