#include "launch/flight/excerpt.h"

#include "core/output-file.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum {
  BLOCK_SIZE = 64 << 10
};

TmExcerpt *tm_excerpt_new(int fd, guint64 offset, guint64 length)
{
  TmExcerpt excerpt = {length > 0 ? fcntl(fd, F_DUPFD_CLOEXEC, 0) : -1, offset, length,
                       g_byte_array_new()};
  return g_memdup2(&excerpt, sizeof excerpt);
}

void tm_excerpt_free(TmExcerpt *excerpt)
{
  if (excerpt->fd >= 0)
    close(excerpt->fd);
  g_byte_array_unref(excerpt->rest);
  g_free(excerpt);
}

gboolean tm_excerpt_write(const TmExcerpt *excerpt, int fd)
{
  guint8 block[BLOCK_SIZE];
  for (guint64 done = 0; done < excerpt->length;) {
    gssize length = pread(excerpt->fd, block, MIN(BLOCK_SIZE, excerpt->length - done),
                          (off_t)(excerpt->offset + done));
    if (length == 0)
      errno = EIO;
    if (length <= 0 || !tm_write_all(fd, block, (gsize)length))
      return FALSE;
    done += (guint64)length;
  }
  return tm_write_all(fd, excerpt->rest->data, excerpt->rest->len);
}

int tm_excerpt_write_beside(const TmExcerpt *excerpt, const char *beside, char **path)
{
  g_autofree char *folder = g_path_get_dirname(beside);
  g_autofree char *temporary = g_build_filename(folder, ".tidemark-XXXXXX", NULL);
  int fd = g_mkstemp_full(temporary, O_RDWR | O_CLOEXEC, 0600);
  if (fd >= 0 && !tm_excerpt_write(excerpt, fd)) {
    int code = errno;
    close(fd);
    unlink(temporary);
    errno = code;
    return -1;
  }
  *path = fd >= 0 ? g_steal_pointer(&temporary) : NULL;
  return fd;
}
