#include "core/reader/chunk-index.h"

#include "core/reader/image.h"

#include <string.h>
#include <unistd.h>

enum {
  END_FRAME_SIZE = TM_FRAME_HEADER_SIZE + TM_CHUNK_END_PAYLOAD,
  SEARCH_BLOCK = 1 << 20,
};

static gboolean read_chunk_before(int fd, goffset end, TmChunkPlace *chunk)
{
  guint8 bytes[END_FRAME_SIZE];
  goffset at = end - END_FRAME_SIZE;
  TmFrame frame;
  if (at < 0 || pread(fd, bytes, sizeof bytes, at) != sizeof bytes ||
      tm_take_frame(&(TmFields){bytes, bytes + sizeof bytes}, &frame) != TM_FRAME_STATE_GOOD ||
      frame.type != TM_FRAME_CHUNK_END)
    return FALSE;
  guint64 length = tm_take_number(&frame.payload);
  guint64 ledger_length = tm_take_number(&frame.payload);
  if (length > (guint64)at || ledger_length >= length)
    return FALSE;
  *chunk = (TmChunkPlace){at - (goffset)length, at - (goffset)ledger_length, end};
  chunk->times.start = tm_take_seconds(&frame.payload);
  chunk->times.end = tm_take_seconds(&frame.payload);
  return TRUE;
}

/* A signature after a chunk's end; 0 if there is none. */
static goffset find_last_chunk(int fd, goffset size)
{
  g_autofree char *block = g_malloc(SEARCH_BLOCK + TM_SIGNATURE_SIZE);
  goffset found = 0;
  for (goffset end = size; end > 0 && found == 0; end -= SEARCH_BLOCK) {
    goffset start = MAX(end - SEARCH_BLOCK, 0);
    gssize length = pread(fd, block, (gsize)(end - start) + TM_SIGNATURE_SIZE, start);
    const char *limit = block + MAX(length, 0);
    for (const char *at = block;
         (at = memmem(at, (gsize)(limit - at), TM_SIGNATURE, TM_SIGNATURE_SIZE)); at++)
      if (read_chunk_before(fd, start + (at - block), &(TmChunkPlace){0}))
        found = start + (at - block);
  }
  return found;
}

static gint compare_chunks(gconstpointer a, gconstpointer b)
{
  return ((const TmChunkPlace *)a)->start < ((const TmChunkPlace *)b)->start ? -1 : 1;
}

GArray *tm_chunk_index_read(int fd, goffset size)
{
  GArray *chunks = g_array_new(FALSE, FALSE, sizeof(TmChunkPlace));
  TmChunkPlace chunk = {.start = find_last_chunk(fd, size)};
  while (chunk.start > 0) {
    if (!read_chunk_before(fd, chunk.start, &chunk))
      return g_array_set_size(chunks, 0);
    g_array_append_val(chunks, chunk);
  }
  g_array_sort(chunks, compare_chunks);
  return chunks;
}
