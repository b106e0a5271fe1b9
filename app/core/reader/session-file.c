#include "core/reader/session-file.h"

#include "core/reader/chunk-index.h"
#include "core/reader/feed.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

gboolean tm_session_file_recognise(const guint8 *head, gsize length)
{
  /* Text may well begin with the word, but not with a control character soon after it. */
  gsize word = strlen("TIDEMARK");
  return length > word && memcmp(head, TM_SIGNATURE, word) == 0 &&
         (memcmp(head, TM_SIGNATURE, MIN(length, TM_SIGNATURE_SIZE)) == 0 ||
          memchr(head, '\032', MIN(length, TM_SIGNATURE_SIZE + 2)));
}

gboolean tm_session_file_is_growing(int fd)
{
  struct flock lock = {.l_type = F_RDLCK, .l_whence = SEEK_SET};
  return fcntl(fd, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

/* Traced methods have no times, and a part of a recording needs what its first chunks restate. */
static gboolean can_skip(const TmReader *reader, TmInterval times)
{
  return (isfinite(times.start) || isfinite(times.end)) && reader->is_chunked && !reader->is_part &&
         reader->session->profile != TM_PROFILE_TRACED;
}

/* A call's figures need every stall of its process until its end, which may never come. */
static gboolean is_needed(const TmReader *reader, int fd, const TmChunkPlace *chunk,
                          TmInterval times)
{
  if (chunk->times.start <= times.end && chunk->times.end >= times.start)
    return TRUE;
  gssize length = chunk->end - chunk->ledger;
  g_autofree guint8 *ledger = g_try_malloc((gsize)length);
  return !ledger || pread(fd, ledger, (gsize)length, chunk->ledger) != length ||
         tm_reader_awaits_call(reader, (TmFields){ledger, ledger + length}, times);
}

TmSession *tm_session_file_read(int fd, TmInterval times, TmProgress *progress, GError **error)
{
  /* Asked first: a recording that ends during the read has then not been cut short. */
  gboolean growing = tm_session_file_is_growing(fd);
  goffset size = lseek(fd, 0, SEEK_END);
  g_autoptr(TmReader) reader = tm_reader_new();
  if (!tm_feed_head(reader, fd, error))
    return NULL;
  g_autoptr(GArray) chunks = can_skip(reader, times) ? tm_chunk_index_read(fd, size) : NULL;
  for (guint i = 0; chunks && i < chunks->len && !reader->has_stopped; i++) {
    const TmChunkPlace *chunk = &g_array_index(chunks, TmChunkPlace, i);
    if (!is_needed(reader, fd, chunk, times))
      tm_reader_skip_to_ledger(reader, chunk->ledger);
    if (!tm_feed_file(reader, fd, chunk->end, size, progress, error))
      return NULL;
  }
  if (!tm_feed_file(reader, fd, size, size, progress, error))
    return NULL;
  return tm_reader_publish(reader, growing, error);
}

TmSession *tm_session_stream_read(GInputStream *input, GError **error)
{
  g_autoptr(TmReader) reader = tm_reader_new();
  return tm_feed_stream(reader, input, error) ? tm_reader_publish(reader, FALSE, error) : NULL;
}
