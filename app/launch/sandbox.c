#include "launch/sandbox.h"

#include <errno.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static bool survives(void (*attempt)(void))
{
  if (prctl(PR_GET_SECCOMP) <= 0)
    return true;
  pid_t child = fork();
  if (child == 0) {
    prctl(PR_SET_DUMPABLE, 0UL);
    attempt();
    _exit(0);
  }
  int status = -1;
  while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR)
    continue;
  return status == 0;
}

/* Our filters never change, so one trial is enough. `known` is 0 before it. */
static bool tolerates(void (*attempt)(void), atomic_int *known)
{
  if (*known == 0)
    *known = survives(attempt) ? 1 : -1;
  return *known > 0;
}

static void try_scheduling(void)
{
  syscall(SYS_sched_getattr, 0, NULL, 0, 0);
  syscall(SYS_sched_setattr, 0, NULL, 0);
  syscall(SYS_sched_setaffinity, 0, 0, NULL);
}

bool tm_sandbox_tolerates_scheduling(void)
{
  static atomic_int known;
  return tolerates(try_scheduling, &known);
}

/* Linux refuses these flags together, but a filter sees the call first. */
static void try_forking(void)
{
  int is_subreaper;
  prctl(PR_GET_CHILD_SUBREAPER, &is_subreaper);
  syscall(SYS_clone, CLONE_VFORK | CLONE_SIGHAND, 0, 0, 0, 0);
  waitpid(-1, NULL, __WCLONE | WNOHANG);
}

bool tm_sandbox_tolerates_forking(void)
{
  static atomic_int known;
  return tolerates(try_forking, &known);
}
