/* Where a session's bytes are, and where its chunks begin. An offset counts from the session's
 * first byte, whether or not that is still held. Times are nanoseconds from its start. */
#pragma once

#include "launch/chunks/chunks.h"
#include "launch/flight/excerpt.h"

typedef struct {
  guint64 start, offset;
} TmTapeMark;

typedef struct {
  guint64 length; /* of all so far */
  int fd;         /* its own, and readable; -1 for none */
  guint64 file_start;
  guint64 file_end;    /* a ring's only */
  GByteArray *backlog; /* the last bytes, if no file has them yet */
  GArray *marks;       /* TmTapeMark, for each chunk that is held */

  /* Chunks before this time were dropped although they were wanted. */
  guint64 short_until;
  TmProblem shortage;
  char *shortage_text;
} TmTape;

TmTape *tm_tape_new(void);
void tm_tape_free(TmTape *tape);

/* Call once all of the chunk so far counts in `length`. */
void tm_tape_mark(TmTape *tape, TmChunkState chunk);

/* The index of the last mark at or before `time`; 0 if there is none. */
guint tm_tape_find(const TmTape *tape, guint64 time);

static inline TmTapeMark tm_tape_mark_at(const TmTape *tape, guint index)
{
  return g_array_index(tape->marks, TmTapeMark, index);
}

/* All from that offset on, which must be held. */
TmExcerpt *tm_tape_excerpt_at(const TmTape *tape, guint64 offset);

/* The chunks from `time` on, with a PROBLEM frame if some of those had to be dropped. */
TmExcerpt *tm_tape_excerpt_since(const TmTape *tape, guint64 time);
