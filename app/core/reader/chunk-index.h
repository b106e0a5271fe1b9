/* Finds the chunks of a session file from their ends, without reading them. */
#pragma once

#include "core/session.h"

typedef struct {
  goffset start, ledger, end;
  TmInterval times; /* hold all that its records tell of */
} TmChunkPlace;

/* Every chunk that has ended, in order. Empty unless they lead back to the file's start. */
GArray *tm_chunk_index_read(int fd, goffset size);
