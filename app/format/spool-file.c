#include "format/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <stddef.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

void tm_spool_name(char *name, uint64_t time, int pid, const char *suffix)
{
  snprintf(name, TM_SPOOL_NAME_SIZE, "%020llu-%d%s", (unsigned long long)time, pid, suffix);
}

uint64_t tm_spool_length_for(uint64_t end)
{
  return (end / TM_SPOOL_STEP + 2) * TM_SPOOL_STEP;
}

int tm_spool_extend(int fd, uint64_t length)
{
  /* Growing a file past the process's limit raises SIGXFSZ. */
  uint64_t allowed = length;
  struct rlimit limit;
  if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur < length)
    allowed = limit.rlim_cur - limit.rlim_cur % (uint64_t)getpagesize();
  if (allowed == 0)
    return EFBIG;
  /* Unlike ftruncate(), this cannot shorten what the other side has just lengthened. */
  int code;
  do
    code = posix_fallocate(fd, (off_t)allowed - 1, 1);
  while (code == EINTR);
  return code == 0 && allowed < length ? EFBIG : code;
}

socklen_t tm_door_address(struct sockaddr_un *address, const char *pass)
{
  *address = (struct sockaddr_un){.sun_family = AF_UNIX};
  int length = snprintf(address->sun_path + 1, sizeof address->sun_path - 1, "tidemark-%.*s",
                        TM_DOOR_NAME_LENGTH, pass);
  return (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + (size_t)length);
}
