#include "launch/sandbox.h"

#include <errno.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

bool tm_sandbox_tolerates_scheduling(void)
{
  if (prctl(PR_GET_SECCOMP) <= 0)
    return true;
  pid_t child = fork();
  if (child == 0) {
    prctl(PR_SET_DUMPABLE, 0UL);
    syscall(SYS_sched_getattr, 0, NULL, 0, 0);
    syscall(SYS_sched_setattr, 0, NULL, 0);
    syscall(SYS_sched_setaffinity, 0, 0, NULL);
    _exit(0);
  }
  int status = -1;
  while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR)
    continue;
  return status == 0;
}
