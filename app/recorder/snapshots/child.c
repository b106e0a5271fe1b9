#include "recorder/snapshots/child.h"

#include "format/record.h"
#include "recorder/base/recorder.h"
#include "recorder/base/spool-writer.h"
#include "recorder/snapshots/heap-walk.h"
#include "recorder/snapshots/private-malloc.h"
#include "recorder/snapshots/schedule.h"
#include "recorder/snapshots/spare-memory.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <ucontext.h>
#include <unistd.h>

enum {
  NICENESS = 10,
  TURN_POLL_US = 2000,
  POLLS_PER_CHECK = 25,
  WATCH_PERIOD_S = 5,
  LEAST_PROGRESS_NS = 1000000, /* of CPU time in that period */
  NOMINAL_STACK_SIZE = 4096,   /* only the top matters */
};

static TmChildTask task;

static _Noreturn void end(TmHeapOutcome outcome)
{
  task.header.outcome = outcome;
  bool is_told = pwrite(task.file, &task.header, sizeof task.header, 0) > 0;
  tm_schedule_rest(tm_recorder.control, task.header.time, tm_clock_ns(CLOCK_PROCESS_CPUTIME_ID));
  tm_heap_turn_end(tm_recorder.control, task.header.time);
  /* Ending takes as long as the fork did, and the launcher need not wait for that. */
  close(task.file);
  _exit(is_told ? 0 : 1);
}

static void on_crash(int signal)
{
  end(TM_HEAP_CRASHED);
}

/* A native extension's mark function can wait for a lock whose holder was not forked. */
static void on_alarm(int signal)
{
  static uint64_t earlier_cpu;
  uint64_t cpu = tm_clock_ns(CLOCK_PROCESS_CPUTIME_ID);
  if (cpu - earlier_cpu < LEAST_PROGRESS_NS || tm_now() > task.header.time + TM_HEAP_TIME_LIMIT_NS)
    end(TM_HEAP_TOO_SLOW);
  earlier_cpu = cpu;
}

/* All others stay blocked, so none of the program's handlers can run. */
static void handle_signals(void)
{
  static const int SIGNALS[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT, SIGSYS, SIGALRM};
  static char stack[64 << 10];
  sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
  sigset_t handled;
  sigemptyset(&handled);
  for (size_t i = 0; i < sizeof SIGNALS / sizeof *SIGNALS; i++) {
    struct sigaction action = {.sa_flags = SA_ONSTACK | SA_RESTART};
    action.sa_handler = SIGNALS[i] == SIGALRM ? on_alarm : on_crash;
    sigfillset(&action.sa_mask);
    /* Ignoring it drops one that was sent to the program's group. */
    signal(SIGNALS[i], SIG_IGN);
    sigaction(SIGNALS[i], &action, NULL);
    sigaddset(&handled, SIGNALS[i]);
  }
  sigprocmask(SIG_UNBLOCK, &handled, NULL);
}

static void volunteer_for_oom_killer(void)
{
  int fd = open("/proc/self/oom_score_adj", O_WRONLY);
  if (fd >= 0 && write(fd, "1000", 4) != 0)
    close(fd);
}

/* None of these is worth giving up for. */
static void stand_aside(void)
{
  setpgid(0, 0);
  volunteer_for_oom_killer();
  prctl(PR_SET_NAME, "tidemark-heap");
  prctl(PR_SET_DUMPABLE, 0UL);
  if (!task.is_last && getpriority(PRIO_PROCESS, 0) < NICENESS)
    setpriority(PRIO_PROCESS, 0, NICENESS);
}

/* So Ruby cannot write a bug report, or start a program to take one. */
static void lower_limits(void)
{
  const struct rlimit none = {0, 0};
  setrlimit(RLIMIT_CORE, &none);
  setrlimit(RLIMIT_NOFILE, &none);
  setrlimit(RLIMIT_NPROC, &none);
}

/* The launcher deletes a file that it no longer waits for. */
static void end_if_abandoned(void)
{
  struct stat file;
  if (fstat(task.file, &file) == 0 && file.st_nlink == 0)
    end(TM_HEAP_TOO_SLOW);
}

static bool append(const uint8_t *bytes, size_t size, void *total)
{
  end_if_abandoned();
  for (size_t done = 0; done < size;) {
    ssize_t length = write(task.file, bytes + done, size - done);
    if (length <= 0)
      return false;
    done += (size_t)length;
  }
  *(uint64_t *)total += size;
  return true;
}

static bool append_unreached(const TmWalkTotals *totals)
{
  static uint8_t numbers[16 << 10];
  uint8_t *at = numbers;
  for (size_t i = 0; i < totals->n_unreached; i++) {
    at = tm_put_number(at, totals->unreached[i]);
    if (i + 1 < totals->n_unreached && at + TM_NUMBER_MAX_SIZE <= numbers + sizeof numbers)
      continue;
    if (!append(numbers, (size_t)(at - numbers), &task.header.unreached_size))
      return false;
    at = numbers;
  }
  return true;
}

static void walk(void)
{
  TmWalkTotals totals = {0};
  TmWalkOutcome outcome = tm_heap_walk(append, &task.header.packed_size, &totals);
  if (outcome == TM_WALK_OUT_OF_MEMORY)
    end(TM_HEAP_OUT_OF_MEMORY);
  task.header.objects = totals.objects;
  task.header.bytes = totals.bytes;
  end(outcome == TM_WALK_DONE && append_unreached(&totals) ? TM_HEAP_WHOLE : TM_HEAP_UNWRITTEN);
}

/* All of a server's workers fork at once, each counting on the same spare memory. While they run
 * on, every waiting child comes to hold a copy of its parent. */
static void wait_for_turn(void)
{
  for (unsigned polls = 1; !tm_heap_turn_take(tm_recorder.control, task.header.time, tm_now());
       polls++) {
    end_if_abandoned();
    if (polls % POLLS_PER_CHECK == 0 && tm_spare_memory("") < task.room)
      end(TM_HEAP_OUT_OF_MEMORY);
    if (tm_now() > task.header.time + TM_HEAP_TIME_LIMIT_NS)
      end(TM_HEAP_TOO_SLOW);
    usleep(TURN_POLL_US);
  }
}

void tm_child_run(const TmChildTask *given)
{
  task = *given;
  tm_recorder.phase = TM_PHASE_ENDED;
  tm_recorder.lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
  tm_spool_detach();
  handle_signals();
  stand_aside();
  if (task.is_last)
    wait_for_turn();
  lower_limits();
  setitimer(ITIMER_REAL, &(struct itimerval){{WATCH_PERIOD_S, 0}, {WATCH_PERIOD_S, 0}}, NULL);
  if (!tm_use_private_malloc())
    end(TM_HEAP_OUT_OF_MEMORY);

  static ucontext_t context;
  // cppcheck-suppress getcontextCalled
  getcontext(&context);
  context.uc_stack = (stack_t){.ss_sp = (void *)(task.thread.stack - NOMINAL_STACK_SIZE),
                               .ss_size = NOMINAL_STACK_SIZE};
  // cppcheck-suppress makecontextCalled
  makecontext(&context, walk, 0);
  setcontext(&context);
  end(TM_HEAP_CRASHED);
}
