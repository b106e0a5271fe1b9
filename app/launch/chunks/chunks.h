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

/* For the flight recorder, which begins files at any chunk. Each then names every live stream. */
typedef struct {
  guint64 age, size; /* at which a chunk is due, in nanoseconds and bytes */
  guint64 keep;      /* for the KEEP frame; 0 for none */
} TmChunkPace;

/* Before any records. */
void tm_chunks_set_pace(TmChunks *chunks, TmChunkPace pace);

typedef struct {
  guint64 number, start, length; /* of the present chunk */
  guint64 latest;                /* the last time that any record has told of */
} TmChunkState;

TmChunkState tm_chunks_get_state(const TmChunks *chunks);

/* The earliest start, from `since` on, of a request or call that is open; G_MAXUINT64 if none. */
guint64 tm_chunks_find_open_start(const TmChunks *chunks, guint64 since);

/* For the end of a copy of the file: appends frames which say that each live stream goes on. */
void tm_chunks_list_running(const TmChunks *chunks, GByteArray *frames);

/* For recovery: goes on in another writer's last chunk, with a stream that it had begun. No
 * definitions are known, so the chunk must not be cut. */
TmStream *tm_chunks_resume_stream(TmChunks *chunks, guint64 number);
void tm_chunks_skip_streams(TmChunks *chunks, guint64 n_streams);

/* Streams belong to `chunks`, and are numbered from 0. One that has ended costs nothing once its
 * chunk has. */
TmStream *tm_chunks_begin_stream(TmChunks *chunks, const char *spool_name);
void tm_chunks_end_stream(TmChunks *chunks, TmStream *stream);

guint64 tm_chunks_count_streams(const TmChunks *chunks);

/* Whether a SESSION frame's payload is this session's. */
gboolean tm_chunks_are_of(const TmChunks *chunks, TmFields session);

/* Takes as many whole records as there are, and returns their length. */
gsize tm_chunks_add_records(TmChunks *chunks, TmStream *stream, TmFields records);

/* For frames that hold no records, such as PAUSE and those of heap snapshots. */
void tm_chunks_add_frame(TmChunks *chunks, TmFrameType type, TmFields payload);

/* Times are nanoseconds from the session's start, and no earlier than any record's so far. */
gboolean tm_chunks_is_due(const TmChunks *chunks, guint64 now);
void tm_chunks_cut(TmChunks *chunks, guint64 now);
