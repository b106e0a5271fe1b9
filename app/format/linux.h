/* System calls that glibc 2.28, the oldest that Tidemark runs on, has no function for. */
#pragma once

#include <sys/syscall.h>
#include <sys/types.h>
#include <unistd.h>

enum {
  TM_CLOSE_RANGE_CALL = 436, /* on every architecture */
  TM_CLOSE_UNSHARE = 1 << 1,
  TM_CLOSE_ON_EXEC = 1 << 2,
};

static inline pid_t tm_gettid(void)
{
  return (pid_t)syscall(SYS_gettid);
}

/* Fails before Linux 5.9. */
static inline int tm_close_range(unsigned first, unsigned last, unsigned flags)
{
  return (int)syscall(TM_CLOSE_RANGE_CALL, first, last, flags);
}
