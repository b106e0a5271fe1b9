#include "core/reader/joined-parts.h"

#include "core/error.h"
#include "core/reader/chunk-index.h"
#include "core/reader/feed.h"

#include <fcntl.h>
#include <gio/gunixinputstream.h>
#include <glib/gi18n.h>
#include <unistd.h>

static gboolean refuse(const TmPart *part, GError **error)
{
  g_autofree char *name = g_filename_display_name(part->path);
  g_set_error(error, TM_ERROR, TM_ERROR_BAD_INPUT,
              _("“%s” overlaps another part of the same recording. They can be opened together "
                "only as files that are neither compressed nor damaged."),
              name);
  return FALSE;
}

/* Where that many chunks end; 0 if they are not there. */
static goffset find_end(int fd, goffset size, guint64 n_chunks)
{
  g_autoptr(GArray) chunks = tm_chunk_index_read(fd, size);
  return n_chunks - 1 < chunks->len ? g_array_index(chunks, TmChunkPlace, n_chunks - 1).end : 0;
}

/* Up to the chunk at which `next` takes over, unless that is NULL. */
static gboolean read_part(TmReader *reader, const TmPart *part, const TmPart *next,
                          TmProgress *progress, GError **error)
{
  gboolean is_file =
      !g_str_equal(part->path, "-") && g_file_test(part->path, G_FILE_TEST_IS_REGULAR);
  int fd = is_file ? open(part->path, O_RDONLY | O_CLOEXEC) : -1;
  if (fd < 0)
    return refuse(part, error);
  g_autoptr(GInputStream) closer = g_unix_input_stream_new(fd, TRUE);
  goffset size = lseek(fd, 0, SEEK_END);
  goffset end = next ? find_end(fd, size, next->first_chunk - part->first_chunk) : size;
  if (!tm_feed_part(reader, fd, end, progress, error))
    return FALSE;
  gboolean is_read = next ? end > 0 && reader->offset == end : reader->offset > 0;
  return is_read || refuse(part, error);
}

TmSession *tm_parts_read(const TmPart *parts, guint count, TmProgress *progress, GError **error)
{
  g_autoptr(TmReader) reader = tm_reader_new();
  for (guint i = 0; i < count; i++)
    if (!read_part(reader, &parts[i], i + 1 < count ? &parts[i + 1] : NULL, progress, error))
      return NULL;
  return tm_reader_publish(reader, FALSE, error);
}
