/* Keeps a session file down to its latest chunks. The file is appended to like any other, so it is
 * a usable session whenever Tidemark dies. Once a quarter of it is stale, a copy of the rest takes
 * its place. What a full disk refuses waits in memory. */
#pragma once

#include "launch/flight/tape.h"

typedef struct TmRing TmRing;

/* Called whenever another file has taken the ring's path. */
typedef void TmRingMoved(gpointer data);

/* How chunks are cut, for a ring of so many nanoseconds. */
TmChunkPace tm_ring_pace(guint64 keep);

/* `tape` must outlive it. A file at `path` stays as it is until the first write. */
TmRing *tm_ring_new(TmTape *tape, const char *path, TmRingMoved *moved, gpointer data);
void tm_ring_free(TmRing *ring);

/* Adds bytes to the tape. A failure to write them is tried again next time. */
void tm_ring_append(TmRing *ring, const GByteArray *bytes, gboolean may_write);

/* Gives up the chunks that end before `time`, and any that there is no room for. */
void tm_ring_trim(TmRing *ring, guint64 time);

/* Makes the file this excerpt of the tape, which keeps what it has. Returns an errno value. */
int tm_ring_finish(TmRing *ring, const TmExcerpt *kept);
