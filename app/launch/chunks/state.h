/* What the chunks and their streams hold. Private to launch/chunks. */
#pragma once

#include "launch/chunks/chunks.h"
#include "launch/chunks/definitions.h"
#include "launch/chunks/standing.h"

struct TmStream {
  guint64 number;
  char *spool_name;
  guint64 taken; /* bytes of records */
  guint64 chunk; /* the last that it has records in */
  TmImageCounts counts;
  guint64 gc_start;           /* of its latest GC */
  TmDefinitions *definitions; /* NULL once it has ended */
  TmStanding *standing;
  GByteArray *threads; /* its THREAD records in this chunk */
};

struct TmChunks {
  GByteArray *output, *session;
  GByteArray *payload; /* room for a frame's */
  GByteArray *due;     /* definitions for the frame that is being made */
  GHashTable *streams;
  guint64 n_streams;
  guint64 fixed_age; /* 0 for none */
  TmChunkPace pace;  /* zero unless set */
  guint64 latest;
  gboolean paused;

  /* Of the present chunk. */
  guint64 number, start, earliest;
  guint64 length, records_length;
  GPtrArray *active; /* the streams with records in it, in order of their first */
  GPtrArray *pauses; /* GByteArray */
};

/* The streams that have not ended, oldest first. The caller frees the list. */
GList *tm_chunks_list_live(const TmChunks *chunks);
