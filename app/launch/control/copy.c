#include "launch/control/copy.h"

#include <errno.h>
#include <unistd.h>

enum {
  BLOCK_SIZE = 256 << 10
};

gboolean tm_copy_whole_file(int from, int to, GCancellable *cancellable)
{
  g_autofree char *block = g_malloc(BLOCK_SIZE);
  for (off_t offset = 0; !g_cancellable_is_cancelled(cancellable);) {
    gssize length = pread(from, block, BLOCK_SIZE, offset);
    if (length == 0)
      return TRUE;
    if (length > 0)
      length = write(to, block, (gsize)length);
    if (length < 0 && errno != EINTR)
      return FALSE;
    offset += MAX(length, 0);
  }
  errno = ECANCELED;
  return FALSE;
}
