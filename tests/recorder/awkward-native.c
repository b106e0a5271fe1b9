/* A native extension that does what a heap snapshot's fork has to survive. */
#include "recorder/base/ruby-api.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
  UNCACHED_SIZE = 4096 /* so that malloc takes its lock */
};

static int n_fork_handlers_run;
static pid_t own_pid;

static void count_fork(void)
{
  n_fork_handlers_run++;
}

static VALUE fork_handlers_run(VALUE self)
{
  return rb_int2inum(n_fork_handlers_run);
}

static void use_malloc(void)
{
  void *volatile block = malloc(UNCACHED_SIZE);
  free(block);
}

static void *churn(void *unused)
{
  for (;;)
    use_malloc();
  return NULL;
}

static VALUE churn_malloc(VALUE self)
{
  pthread_t thread;
  pthread_create(&thread, NULL, churn, NULL);
  return self;
}

static void mark_with_malloc(void *data)
{
  use_malloc();
}

static void mark_by_reading(void *page)
{
  rb_gc_mark(*(const volatile VALUE *)page);
}

static void mark_by_dying(void *data)
{
  if (getpid() != own_pid)
    kill(getpid(), SIGKILL);
}

static void mark_by_hanging(void *data)
{
  while (getpid() != own_pid)
    pause();
}

/* Keeps the child alive until it is looked at. Linux continues a stopped process as it becomes an
 * orphan, so that comes first. */
static void mark_by_stopping(void *data)
{
  static bool has_stopped;
  if (getpid() == own_pid || has_stopped)
    return;
  while (getsid(getppid()) == getsid(0))
    usleep(1000);
  has_stopped = true;
  kill(getpid(), SIGSTOP);
}

/* Its data is a page that no child gets. */
static VALUE new_object(VALUE self, VALUE kind)
{
  static const RubyDataType TYPES[] = {{"mallocs", mark_with_malloc},
                                       {"crashes", mark_by_reading},
                                       {"dies", mark_by_dying},
                                       {"hangs", mark_by_hanging},
                                       {"stops", mark_by_stopping}};
  void *page = aligned_alloc((size_t)getpagesize(), (size_t)getpagesize());
  *(VALUE *)page = 0;
  if (TYPES[rb_num2int(kind)].mark == mark_by_reading)
    madvise(page, (size_t)getpagesize(), MADV_DONTFORK);
  return rb_data_typed_object_wrap(rb_cObject, page, &TYPES[rb_num2int(kind)]);
}

static VALUE become_subreaper(VALUE self)
{
  return rb_int2inum(prctl(PR_SET_CHILD_SUBREAPER, 1UL));
}

static VALUE unshare_pids(VALUE self)
{
  return rb_int2inum(unshare(CLONE_NEWPID));
}

static VALUE forbid_clone(VALUE self)
{
  struct sock_filter rules[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_clone, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  };
  prctl(PR_SET_NO_NEW_PRIVS, 1UL, 0UL, 0UL, 0UL);
  return rb_int2inum(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER,
                           &(struct sock_fprog){sizeof rules / sizeof *rules, rules}));
}

/* With the GVL, and never still. */
static VALUE stay_busy_until_file(VALUE self, VALUE path)
{
  while (access(rb_string_value_ptr(&path), F_OK) != 0)
    usleep(1000);
  return self;
}

void Init_awkward_native(void);

void Init_awkward_native(void)
{
  own_pid = getpid();
  pthread_atfork(count_fork, count_fork, NULL);
  VALUE module = rb_define_module("Awkward");
  rb_define_singleton_method(module, "fork_handlers_run", RUBY_METHOD(fork_handlers_run), 0);
  rb_define_singleton_method(module, "churn_malloc", RUBY_METHOD(churn_malloc), 0);
  rb_define_singleton_method(module, "new_object", RUBY_METHOD(new_object), 1);
  rb_define_singleton_method(module, "become_subreaper", RUBY_METHOD(become_subreaper), 0);
  rb_define_singleton_method(module, "unshare_pids", RUBY_METHOD(unshare_pids), 0);
  rb_define_singleton_method(module, "forbid_clone", RUBY_METHOD(forbid_clone), 0);
  rb_define_singleton_method(module, "stay_busy_until_file", RUBY_METHOD(stay_busy_until_file), 1);
}
