#include "launch/attach/detour.h"

#include "launch/attach/frames.h"
#include "launch/attach/seccomp.h"

#include <errno.h>

#ifdef __x86_64__
#include <linux/futex.h>
#include <signal.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
  /* What an interrupted system call has for a result until Linux restarts it. */
  RESTART_SYS = -512,
  RESTART_NO_INTERRUPT = -513,
  RESTART_NO_HANDLER = -514,
  RESTART_BLOCK = -516,
  SYSTEM_CALL_LENGTH = 2,

  /* Kinds of stop. Any other is a signal on its way, or a stop of the whole process. */
  INTERRUPTED = SIGTRAP | PTRACE_EVENT_STOP << 8,
  AT_SYSTEM_CALL = SIGTRAP | 0x80,
  ENDED = -1,
  NOT_STOPPED = -2,

  GET_RSEQ_CONFIGURATION = 0x420f, /* Linux 5.13 */
  CODE_SEGMENT_64 = 0x33,
  RUBY_BUFFER_SIZE = 8192,
  FIRST_POLL_US = 20,
  LAST_POLL_US = 2000,
};

typedef struct {
  const TmRubyImage *image;
  const TmCall *calls;
  gsize n_calls;
  gint64 deadline;
  GCancellable *cancellable;
  gboolean is_filtered;
  TmDetourResult result;
  int code;
} Task;

static gboolean has_time(const Task *task)
{
  return g_get_monotonic_time() < task->deadline && !g_cancellable_is_cancelled(task->cancellable);
}

/* Without WNOWAIT, Linux would forget a signal that the thread stopped for, were we killed now. */
static int await_stop(const Task *task)
{
  for (gulong pause = FIRST_POLL_US;; pause = MIN(2 * pause, LAST_POLL_US)) {
    siginfo_t news = {0};
    if (waitid(P_PID, (id_t)task->image->process.pid, &news,
               WSTOPPED | WEXITED | WNOHANG | WNOWAIT | __WALL) != 0)
      return ENDED;
    if (news.si_pid)
      return news.si_code == CLD_TRAPPED ? news.si_status : ENDED;
    if (!has_time(task))
      return NOT_STOPPED;
    g_usleep(pause);
  }
}

static gboolean has_result(const TmRegisters *registers, gint64 result)
{
  return (gint64)registers->orig_rax >= 0 && (gint64)registers->rax == result;
}

static gboolean is_restarting(const TmRegisters *registers)
{
  return has_result(registers, RESTART_SYS) || has_result(registers, RESTART_NO_INTERRUPT) ||
         has_result(registers, RESTART_NO_HANDLER) || has_result(registers, RESTART_BLOCK);
}

/* Linux keeps the time that is left of such a wait, and rt_sigreturn would discard that. A futex's
 * deadline is in its arguments, which also give it away once it has become restart_syscall. */
static gboolean is_counting_down(const TmRegisters *registers)
{
  if (!has_result(registers, RESTART_BLOCK))
    return FALSE;
  if (registers->orig_rax == SYS_poll)
    return (int)registers->rdx >= 0;
  gboolean has_deadline = ((int)registers->rsi & FUTEX_CMD_MASK) == FUTEX_WAIT_BITSET &&
                          (guint32)registers->r9 == FUTEX_BITSET_MATCH_ANY;
  return !has_deadline ||
         (registers->orig_rax != SYS_futex && registers->orig_rax != SYS_restart_syscall);
}

/* Ruby would raise EINTR if it were woken in one of these, rather than wait on. Of its
 * reads, only `sysread` would, and the length is all that tells that from those of `gets`. */
static gboolean is_fragile(const TmRegisters *registers)
{
  guint64 call = registers->orig_rax;
  return call == SYS_open || call == SYS_openat || call == SYS_fcntl || call == SYS_ioctl ||
         call == SYS_write || (call == SYS_read && registers->rdx != RUBY_BUFFER_SIZE);
}

/* As Linux would have restarted it. restart_syscall then gives EINTR, and libc waits again. */
static TmRegisters resumed_from(TmRegisters registers)
{
  if (is_restarting(&registers)) {
    registers.rax = registers.orig_rax;
    registers.rip -= SYSTEM_CALL_LENGTH;
  }
  return registers;
}

/* Linux aborts a restartable sequence only if it finds the thread still inside. Where it cannot say
 * where they are, we trust that Ruby's own code has none. */
static gboolean may_be_in_sequence(const TmRubyImage *image, const TmRegisters *registers)
{
  struct {
    guint64 area, rest[2];
  } configuration;
  struct {
    guint64 flags;
    TmMemoryRange code;
  } sequence;
  guint64 current;
  if ((gint64)registers->orig_rax >= 0)
    return FALSE;
  if (syscall(SYS_ptrace, GET_RSEQ_CONFIGURATION, image->process.pid, sizeof configuration,
              &configuration) < 0)
    return !tm_memory_range_has(image->code, registers->rip);
  return configuration.area &&
         tm_memory_read(image->memory, configuration.area + 8, &current, sizeof current) &&
         current && tm_memory_read(image->memory, current, &sequence, sizeof sequence) &&
         tm_memory_range_has(sequence.code, registers->rip);
}

/* SIGSEGV is blocked around a fork, on the stack for signals, and during another detour. */
static gboolean is_good_moment(const TmRubyImage *image, const TmRegisters *registers,
                               guint64 blocked)
{
  return registers->cs == CODE_SEGMENT_64 && !(blocked >> (SIGSEGV - 1) & 1) &&
         !may_be_in_sequence(image, registers) &&
         tm_ruby_image_is_ready_at(image, registers->rip, registers->rsp);
}

static TmDetourResult divert(const Task *task, const TmRegisters *registers)
{
  GPid pid = task->image->process.pid;
  guint64 blocked;
  if (ptrace(PTRACE_GETSIGMASK, pid, (void *)sizeof blocked, &blocked) != 0)
    return TM_DETOUR_REFUSED;
  if (!is_good_moment(task->image, registers, blocked))
    return TM_DETOUR_NO_MOMENT;
  if (task->is_filtered && !tm_seccomp_allows_attaching(pid))
    return TM_DETOUR_FILTERED;

  gboolean is_waiting =
      (is_restarting(registers) && !is_fragile(registers)) || has_result(registers, -EINTR);
  g_autofree TmCall *calls = g_new(TmCall, task->n_calls);
  gsize n_calls = 0;
  for (gsize i = 0; i < task->n_calls; i++)
    if (is_waiting || !task->calls[i].is_for_waits)
      calls[n_calls++] = task->calls[i];
  TmRegisters resumed = resumed_from(*registers), entry;
  TmDetourResult result =
      n_calls ? tm_frames_write(task->image, calls, n_calls, &resumed, &entry) : TM_DETOUR_BEGUN;
  if (result != TM_DETOUR_BEGUN || n_calls == 0)
    return result;

  /* Lifts the temporary mask of ppoll() and its kin, so that a signal that only they let in is kept
   * for their restart. */
  if (is_restarting(registers))
    ptrace(PTRACE_SETSIGMASK, pid, (void *)sizeof blocked, &blocked);
  /* The one step that changes what the thread does. */
  return ptrace(PTRACE_SETREGS, pid, NULL, &entry) == 0 ? TM_DETOUR_BEGUN : TM_DETOUR_REFUSED;
}

/* Lets a wait that counts down run to its end, where the thread stops again. */
static int await_moment(const Task *task, TmRegisters *registers)
{
  GPid pid = task->image->process.pid;
  for (;;) {
    int stop = await_stop(task);
    if (stop != INTERRUPTED && stop != AT_SYSTEM_CALL)
      return stop;
    if (ptrace(PTRACE_GETREGS, pid, NULL, registers) != 0)
      return ENDED;
    gboolean is_entering = stop == AT_SYSTEM_CALL && has_result(registers, -ENOSYS);
    if (!is_entering && !is_counting_down(registers))
      return INTERRUPTED;
    ptrace(PTRACE_SYSCALL, pid, NULL, NULL);
  }
}

static TmDetourResult try_once(Task *task)
{
  GPid pid = task->image->process.pid;
  TmImagePhase phase = tm_ruby_image_phase(task->image);
  if (phase != TM_IMAGE_RUNNING)
    return phase == TM_IMAGE_GONE ? TM_DETOUR_GONE : TM_DETOUR_BOOTING;
  /* Without this option, our death at a system call's stop would send the thread SIGTRAP. */
  if (ptrace(PTRACE_SEIZE, pid, NULL, (void *)PTRACE_O_TRACESYSGOOD) != 0) {
    task->code = errno;
    return TM_DETOUR_REFUSED;
  }
  ptrace(PTRACE_INTERRUPT, pid, NULL, NULL);
  TmRegisters registers;
  int stop = await_moment(task, &registers);
  if (stop == ENDED)
    return TM_DETOUR_GONE;
  if (stop == NOT_STOPPED)
    return TM_DETOUR_NO_MOMENT;

  gboolean is_signal = stop < NSIG;
  TmDetourResult result = stop == INTERRUPTED ? divert(task, &registers)
                          : is_signal         ? TM_DETOUR_NO_MOMENT
                                              : TM_DETOUR_STOPPED;
  task->code = errno;
  ptrace(PTRACE_DETACH, pid, NULL, (void *)(gintptr)(is_signal ? stop : 0));
  return result;
}

static gpointer trace(gpointer data)
{
  Task *task = data;
  while ((task->result = try_once(task)) >= TM_DETOUR_BOOTING && has_time(task))
    g_usleep(LAST_POLL_US);
  return NULL;
}

/* A tracee that is not stopped, or has died, is released only by the end of its tracer's thread. */
TmDetourResult tm_detour(const TmRubyImage *image, const TmCall *calls, gsize n_calls,
                         gint64 deadline, GCancellable *cancellable)
{
  Task task = {image,    calls,       n_calls,
               deadline, cancellable, tm_seccomp_is_stricter(image->process.pid)};
  g_thread_join(g_thread_new("tm-trace", trace, &task));
  errno = task.code;
  return task.result;
}

#else

TmDetourResult tm_detour(const TmRubyImage *image, const TmCall *calls, gsize n_calls,
                         gint64 deadline, GCancellable *cancellable)
{
  errno = ENOSYS;
  return TM_DETOUR_REFUSED;
}

#endif
