#include "format/filters.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

uint32_t tm_count_system_call_filters(void)
{
  static const char COUNT[] = "\nSeccomp_filters:";
  char status[4096];
  int fd = open("/proc/thread-self/status", O_RDONLY | O_CLOEXEC);
  ssize_t length = fd < 0 ? 0 : read(fd, status, sizeof status - 1);
  if (fd >= 0)
    close(fd);
  status[length > 0 ? length : 0] = '\0';
  const char *count = strstr(status, COUNT);
  /* A filter may forbid prctl() itself, so that comes last. */
  return count ? (uint32_t)strtoul(count + strlen(COUNT), NULL, 10) : prctl(PR_GET_SECCOMP) > 0;
}
