#include "launch/attach/seccomp.h"

#include "launch/proc/process.h"

#include <linux/capability.h>
#include <unistd.h>

/* Kernels before 5.9 do not count them. */
gboolean tm_seccomp_is_stricter(GPid pid)
{
  g_autofree char *ours = tm_process_read(getpid(), "status", NULL);
  g_autofree char *theirs = tm_process_read(pid, "status", NULL);
  return tm_status_number(theirs, "Seccomp") > tm_status_number(ours, "Seccomp") ||
         tm_status_number(theirs, "Seccomp_filters") > tm_status_number(ours, "Seccomp_filters");
}

gboolean tm_seccomp_can_inspect(void)
{
  g_autofree char *ours = tm_process_read(getpid(), "status", NULL);
  g_autofree char *capabilities = tm_status_text(ours, "CapEff");
  return capabilities && g_ascii_strtoull(capabilities, NULL, 16) >> CAP_SYS_ADMIN & 1 &&
         tm_status_number(ours, "Seccomp") == 0;
}

#ifdef __x86_64__
#include <errno.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/socket.h>
#include <sys/syscall.h>

enum {
  /* Later than the oldest headers that this is built with. */
  NUMBER_OF_RSEQ = 334,
  NUMBER_OF_CLONE3 = 435,
  NUMBER_OF_CLOSE_RANGE = 436,

  THREAD_FLAGS = CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD | CLONE_SYSVSEM |
                 CLONE_SETTLS | CLONE_PARENT_SETTID | CLONE_CHILD_CLEARTID,
};

/* With the arguments that filters commonly look at. */
typedef struct {
  int number;
  guint64 arguments[3];
} Use;

/* These must work. */
static const Use DETOUR[] = {{SYS_rt_sigreturn}, {SYS_rt_sigprocmask},
                             {SYS_rt_sigaction}, {SYS_write},
                             {SYS_getpid},       {SYS_mmap, {0, 1, PROT_READ | PROT_WRITE}}};

/* These may fail, but not kill. */
// clang-format off
static const Use RECORDER[] = {
    {SYS_clone, {THREAD_FLAGS}}, {NUMBER_OF_CLONE3}, {NUMBER_OF_RSEQ}, {SYS_set_robust_list},
    {SYS_sigaltstack}, {SYS_prctl}, {SYS_gettid}, {SYS_getppid}, {SYS_futex}, {SYS_exit},
    {SYS_mmap, {0, 1, PROT_READ | PROT_EXEC}}, {SYS_mprotect}, {SYS_mremap}, {SYS_munmap},
    {SYS_madvise}, {SYS_openat}, {SYS_close}, {NUMBER_OF_CLOSE_RANGE}, {SYS_read}, {SYS_pread64},
    {SYS_lseek}, {SYS_fstat}, {SYS_newfstatat}, {SYS_readlink}, {SYS_fcntl}, {SYS_ioctl},
    {SYS_fchmod}, {SYS_fallocate}, {SYS_prlimit64}, {SYS_getrusage}, {SYS_uname}, {SYS_sched_yield},
    {SYS_sched_getaffinity}, {SYS_clock_gettime}, {SYS_clock_nanosleep}, {SYS_poll},
    {SYS_socket, {AF_UNIX, SOCK_DGRAM}}, {SYS_setsockopt}, {SYS_connect}, {SYS_sendto},
    {SYS_recvmsg},
};
// clang-format on

static gboolean holds(guint16 code, guint32 value, guint32 operand)
{
  switch (BPF_OP(code)) {
  case BPF_JEQ:
    return value == operand;
  case BPF_JGT:
    return value > operand;
  case BPF_JGE:
    return value >= operand;
  default:
    return (value & operand) != 0;
  }
}

/* Knows the instructions that libseccomp writes. Any other is taken to kill. */
static guint32 run(const struct sock_filter *filter, gsize length, const Use *use)
{
  struct seccomp_data call = {.nr = use->number, .arch = AUDIT_ARCH_X86_64};
  memcpy(call.args, use->arguments, sizeof use->arguments);
  guint32 value = 0;
  for (gsize at = 0; at < length; at++) {
    struct sock_filter step = filter[at];
    if (step.code == (BPF_LD | BPF_W | BPF_ABS) && step.k <= sizeof call - sizeof value)
      memcpy(&value, (const char *)&call + step.k, sizeof value);
    else if (step.code == (BPF_ALU | BPF_AND | BPF_K))
      value &= step.k;
    else if (step.code == (BPF_JMP | BPF_JA))
      at += step.k;
    else if (BPF_CLASS(step.code) == BPF_JMP && BPF_SRC(step.code) == BPF_K)
      at += holds(step.code, value, step.k) ? step.jt : step.jf;
    else
      return step.code == (BPF_RET | BPF_K) ? step.k & SECCOMP_RET_ACTION_FULL : SECCOMP_RET_KILL;
  }
  return SECCOMP_RET_KILL;
}

static gboolean allows(const struct sock_filter *filter, gsize length)
{
  for (gsize i = 0; i < G_N_ELEMENTS(DETOUR); i++) {
    guint32 action = run(filter, length, &DETOUR[i]);
    if (action != SECCOMP_RET_ALLOW && action != SECCOMP_RET_LOG)
      return FALSE;
  }
  for (gsize i = 0; i < G_N_ELEMENTS(RECORDER); i++) {
    guint32 action = run(filter, length, &RECORDER[i]);
    if (action == SECCOMP_RET_KILL || action == SECCOMP_RET_KILL_PROCESS ||
        action == SECCOMP_RET_TRAP)
      return FALSE;
  }
  return TRUE;
}

gboolean tm_seccomp_allows_attaching(GPid pid)
{
  g_autofree struct sock_filter *filter = g_new0(struct sock_filter, BPF_MAXINSNS);
  for (gintptr index = 0;; index++) {
    long length = ptrace(PTRACE_SECCOMP_GET_FILTER, pid, (void *)index, filter);
    if (length < 0)
      return errno == ENOENT;
    if (!allows(filter, (gsize)length))
      return FALSE;
  }
}

#else

gboolean tm_seccomp_allows_attaching(GPid pid)
{
  return FALSE;
}

#endif
