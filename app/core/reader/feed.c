#include "core/reader/feed.h"

#include <errno.h>
#include <unistd.h>

enum {
  BLOCK_SIZE = 128 << 10,
  HEAD_FRAMES = 2,
};

typedef struct {
  GInputStream *stream; /* NULL to read `fd` up to `end` */
  int fd;
  goffset end, size;
  guint max_frames; /* that the reader is to have in all */
} Source;

/* Input that stops early is only cut short. */
static gssize read_stream(GInputStream *stream, guint8 *bytes, GError **error)
{
  g_autoptr(GError) failure = NULL;
  gssize length = g_input_stream_read(stream, bytes, BLOCK_SIZE, NULL, &failure);
  if (length >= 0 || g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT))
    return MAX(length, 0);
  g_propagate_error(error, g_steal_pointer(&failure));
  return -1;
}

static gssize read_file(const Source *source, goffset offset, guint8 *bytes, GError **error)
{
  gssize length =
      pread(source->fd, bytes, (gsize)CLAMP(source->end - offset, 0, BLOCK_SIZE), offset);
  if (length < 0)
    g_set_error_literal(error, G_IO_ERROR, g_io_error_from_errno(errno), g_strerror(errno));
  return length;
}

static gboolean feed(TmReader *reader, const Source *source, TmProgress *progress, GError **error)
{
  g_autoptr(GByteArray) pending = g_byte_array_new();
  while (!reader->has_stopped && reader->n_frames < source->max_frames) {
    guint kept = pending->len;
    guint8 *room = g_byte_array_set_size(pending, kept + BLOCK_SIZE)->data + kept;
    gssize length = source->stream ? read_stream(source->stream, room, error)
                                   : read_file(source, reader->offset + kept, room, error);
    if (length <= 0)
      return length == 0;
    TmFields bytes = {pending->data, room + length};
    if (!tm_reader_take(reader, &bytes, source->max_frames, error) ||
        !tm_progress_update(progress, (double)reader->offset / (double)MAX(source->size, 1), error))
      return FALSE;
    g_byte_array_set_size(pending, kept + (guint)length);
    g_byte_array_remove_range(pending, 0, (guint)(bytes.at - pending->data));
  }
  return TRUE;
}

gboolean tm_feed_file(TmReader *reader, int fd, goffset end, goffset size, TmProgress *progress,
                      GError **error)
{
  tm_arrivals_set_file(reader->arrivals, fd);
  return feed(reader, &(Source){NULL, fd, end, size, G_MAXUINT}, progress, error);
}

gboolean tm_feed_part(TmReader *reader, int fd, goffset end, TmProgress *progress, GError **error)
{
  reader->offset = 0;
  return feed(reader, &(Source){NULL, fd, end, end, G_MAXUINT}, progress, error);
}

gboolean tm_feed_head(TmReader *reader, int fd, GError **error)
{
  return feed(reader, &(Source){NULL, fd, G_MAXINT64, 0, HEAD_FRAMES}, NULL, error);
}

gboolean tm_feed_stream(TmReader *reader, GInputStream *input, GError **error)
{
  return feed(reader, &(Source){input, .max_frames = G_MAXUINT}, NULL, error);
}
