#include "recorder/base/readable.h"

#include <errno.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The kernel copies a signal mask in before it looks at what to do with it. With no valid action it
 * changes nothing, needs no descriptor, and is allowed in every sandbox. */
static bool is_word_readable(uintptr_t address)
{
  int saved = errno;
  bool readable = syscall(SYS_rt_sigprocmask, -1, address, NULL, 8) < 0 && errno == EINVAL;
  errno = saved;
  return readable;
}

bool tm_is_readable(const void *start, size_t size)
{
  enum {
    SMALLEST_PAGE = 4096
  };
  uintptr_t first = (uintptr_t)start;
  if (first < SMALLEST_PAGE || first % sizeof first != 0 || first + size < first)
    return false;
  for (uintptr_t at = first; at < first + size; at = (at / SMALLEST_PAGE + 1) * SMALLEST_PAGE)
    if (!is_word_readable(at))
      return false;
  return true;
}
