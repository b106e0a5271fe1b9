#include "recorder/snapshots/unseen-fork.h"

#include "format/linux.h"
#include "recorder/base/folder-access.h"
#include "recorder/base/recorder.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
  STACK_SIZE = 64 << 10,
  OWN_FRAME_SIZE = 1024, /* more than tm_unseen_fork() needs */
  MAX_KEPT = 4,
  REAP_POLL_US = 2000,
};

static _Alignas(16) char go_between_stack[STACK_SIZE], child_stack[STACK_SIZE];

static struct {
  TmChildTask task;
  bool keeps_child;
  volatile pid_t child;
  volatile int code;
} plan;

static pid_t kept[MAX_KEPT];

void tm_unseen_note_reaper(void)
{
  TmControl *control = tm_recorder.control;
  int is_subreaper = 0;
  if (control->may_fork && !control->has_reaper &&
      (getpid() == 1 || (prctl(PR_GET_CHILD_SUBREAPER, &is_subreaper) == 0 && is_subreaper)))
    control->has_reaper = true;
}

/* After unshare(), the go-between would be the new namespace's first process, and end it. Older
 * kernels have no link for a namespace that is still empty. */
static bool forks_into_other_namespace(void)
{
  char own[64] = "", childrens[64] = "";
  if (readlink("/proc/thread-self/ns/pid", own, sizeof own - 1) < 0)
    return false;
  return readlink("/proc/thread-self/ns/pid_for_children", childrens, sizeof childrens - 1) < 0 ||
         strcmp(own, childrens) != 0;
}

static void close_everything(void)
{
  if (tm_close_range(0, ~0U, 0) == 0)
    return;
  for (long fd = sysconf(_SC_OPEN_MAX); fd-- > 0;)
    close((int)fd);
}

/* Its number is above those that a stray message would go to. */
static int create_file(const TmHeapFileHeader *header)
{
  int created = tm_access_create_heap_file();
  int file = created < 0 ? -1 : fcntl(created, F_DUPFD, STDERR_FILENO + 1);
  if (file < 0)
    return -1;
  close(created);
  errno = ENOSPC;
  return flock(file, LOCK_EX) == 0 && write(file, header, sizeof *header) == sizeof *header ? file
                                                                                            : -1;
}

static int run_child(void *unused)
{
  tm_child_run(&plan.task);
}

static int go_between(void *unused)
{
  close_everything();
  plan.task.file = create_file(&plan.task.header);
  /* With CLONE_PARENT it takes on this process's lack of an exit signal. */
  int flags = CLONE_SETTLS | (plan.keeps_child ? CLONE_PARENT : 0);
  if (plan.task.file >= 0)
    plan.child =
        clone(run_child, child_stack + STACK_SIZE, flags, NULL, NULL, plan.task.thread.locals);
  plan.code = plan.child > 0 ? 0 : errno;
  return 0;
}

static void keep(pid_t child)
{
  for (int i = 0; i < MAX_KEPT; i++) {
    if (!kept[i]) {
      kept[i] = child;
      return;
    }
  }
}

__attribute__((noinline)) int tm_unseen_fork(uint64_t time, const TmStandIn *thread, bool is_last,
                                             uint64_t room)
{
  if (forks_into_other_namespace())
    return ENOTSUP;
  /* Puts the registers on the stack, where Ruby will find the objects that only they hold. */
  __builtin_unwind_init();
  TmStandIn own = {__builtin_thread_pointer(),
                   (uintptr_t)__builtin_frame_address(0) - OWN_FRAME_SIZE};
  plan.task = (TmChildTask){{(uint64_t)getpid(), time}, -1, thread ? *thread : own, is_last, room};
  tm_unseen_note_reaper();
  plan.keeps_child = tm_recorder.control->has_reaper;
  plan.child = 0;
  plan.code = ECANCELED;

  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  pid_t between = clone(go_between, go_between_stack + STACK_SIZE, CLONE_VM | CLONE_VFORK, NULL);
  int code = between < 0 ? errno : plan.code;
  while (between > 0 && waitpid(between, NULL, __WCLONE) < 0 && errno == EINTR)
    continue;
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  if (code == 0 && plan.keeps_child)
    keep(plan.child);
  return code;
}

bool tm_unseen_reap(void)
{
  bool are_all_gone = true;
  for (int i = 0; i < MAX_KEPT; i++) {
    if (kept[i] && waitpid(kept[i], NULL, __WCLONE | WNOHANG) != 0)
      kept[i] = 0;
    are_all_gone &= !kept[i];
  }
  return are_all_gone;
}

void tm_unseen_forget(void)
{
  for (int i = 0; i < MAX_KEPT; i++)
    kept[i] = 0;
}

void tm_unseen_wait(void)
{
  for (uint64_t deadline = tm_now() + TM_HEAP_TIME_LIMIT_NS; tm_now() < deadline;) {
    tm_lock();
    bool are_all_gone = tm_unseen_reap();
    tm_unlock();
    if (are_all_gone)
      return;
    usleep(REAP_POLL_US);
  }
}
