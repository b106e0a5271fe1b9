#include "recorder/forks.h"

#include "recorder/base/spool-writer.h"
#include "recorder/base/threads.h"
#include "recorder/lifecycle.h"

#include <unistd.h>

enum {
  ENV_BLOCK = -1, /* index from a C method's `env`; 0 where it was given none */
  BLOCK_TAG_MASK = 3,
  BLOCK_TAG_OBJECT = 0,
  BLOCK_TAG_LITERAL = 1,
  LITERAL_CODE = 2, /* in words */
};

static ID daemon_name, fork_name, raw_fork_name, popen_name;

/* The latest fork, as its parent saw it. */
static struct {
  pid_t parent;
  bool is_daemon, is_announced;
  const TmVmFrame *popen; /* the call whose block is all that the child will run */
} latest;

static const TmVmFrame *watched_popen;

void tm_forks_init(void)
{
  daemon_name = rb_intern("daemon");
  fork_name = rb_intern("fork");
  raw_fork_name = rb_intern("_fork");
  popen_name = rb_intern("popen");
}

static const TmVmFrame *caller_of(const TmVmFrame *frame)
{
  return (const TmVmFrame *)((TmLevel)frame + tm_vm.frame_size);
}

/* Libraries wrap Process._fork, so the C method that asked for the fork can be further out. */
static const TmVmFrame *find_popen(const TmContext *context)
{
  for (const TmVmFrame *frame = context->frame; (TmLevel)frame < tm_context_bottom(context);
       frame = caller_of(frame)) {
    if (frame->iseq || tm_frame_kind(frame) != TM_FRAME_KIND_METHOD)
      continue;
    ID name = tm_frame_method(frame)->called_name;
    if (name == popen_name && frame->env[ENV_BLOCK])
      return frame;
    if (name == popen_name || name == fork_name)
      break;
  }
  return NULL;
}

void tm_forks_before(void)
{
  /* Process.daemon can fork twice, and the process in the middle runs no Ruby. */
  if (tm_recorder.phase != TM_PHASE_RECORDING)
    return;
  const TmRubyThread *thread = ruby_thread_has_gvl_p() ? tm_thread_current() : NULL;
  ID method = thread ? rb_frame_this_func() : 0;
  latest.parent = getpid();
  latest.is_daemon = method == daemon_name && thread->context->frame->self == rb_mProcess;
  latest.is_announced = method == raw_fork_name || method == fork_name || method == popen_name;
  latest.popen = latest.is_announced ? find_popen(thread->context) : NULL;
  if (latest.is_announced)
    tm_recorder.control->n_starting++;
  if (!latest.is_daemon)
    return;
  /* The fork may yet fail. */
  tm_recorder_sign_off_in_case();
  tm_lock();
  TM_WRITE(TM_RECORD_ENDING, TM_ENDING_DETACHED);
  tm_unlock();
}

void tm_forks_child_has_begun(void)
{
  watched_popen = NULL;
  if (latest.is_announced)
    tm_recorder.control->n_starting--;
  latest.is_announced = false;
  if (latest.is_daemon)
    tm_spool_notice(TM_NOTICE_DAEMON, 0, NULL);
}

/* Whether `frame` and its callers, as far out as `popen`, are all written in C. */
static bool is_all_c_within(const TmVmFrame *popen, const TmVmFrame *frame)
{
  const TmRubyThread *thread = tm_thread_current();
  if (!popen || !thread || frame > popen || (TmLevel)popen >= tm_context_bottom(thread->context))
    return false;
  while (frame < popen && !frame->pc)
    frame = caller_of(frame);
  return frame == popen;
}

/* Whether no other Ruby code lies between the two. */
static bool is_block_of(const TmVmFrame *popen, const TmVmFrame *frame)
{
  return frame->pc && is_all_c_within(popen, caller_of(frame));
}

static void on_block_return(VALUE tracepoint, void *unused)
{
  if (is_block_of(watched_popen, rb_tracearg_from_tracepoint(tracepoint)->frame))
    tm_recorder_sign_off();
}

/* A block made in C, such as a composed Proc, can make several calls, and any may be its last. */
static void on_any_return(VALUE tracepoint, void *unused)
{
  const TmEvent *event = rb_tracearg_from_tracepoint(tracepoint);
  bool is_popped = event->kind == RUBY_EVENT_C_RETURN;
  if (is_popped ? is_all_c_within(watched_popen, event->frame)
                : is_block_of(watched_popen, event->frame))
    tm_recorder_sign_off_in_case();
}

static VALUE watch_all_returns(VALUE unused)
{
  uint32_t events = RUBY_EVENT_B_RETURN | RUBY_EVENT_RETURN | RUBY_EVENT_C_RETURN;
  VALUE tracepoint = rb_tracepoint_new(0, events, on_any_return, NULL);
  return rb_funcallv_kw(tracepoint, rb_intern("enable"), 0, NULL, false);
}

/* 0 for a block that is not written in Ruby. */
static VALUE code_of_block(VALUE block)
{
  VALUE tag = block & BLOCK_TAG_MASK;
  if (tag == BLOCK_TAG_LITERAL)
    return ((const VALUE *)(block - tag))[LITERAL_CODE];
  return tag == BLOCK_TAG_OBJECT && rb_obj_is_proc(block) ? rb_proc_get_iseq(block, NULL) : 0;
}

static VALUE watch_returns(VALUE code)
{
  VALUE options = rb_hash_new();
  rb_hash_aset(options, tm_symbol("target"), rb_iseqw_new(code));
  VALUE tracepoint =
      rb_tracepoint_new(0, RUBY_EVENT_B_RETURN | RUBY_EVENT_RETURN, on_block_return, NULL);
  return rb_funcallv_kw(tracepoint, rb_intern("enable"), 1, &options, true);
}

void tm_forks_follow_up(void)
{
  const TmVmFrame *popen = latest.popen;
  latest.popen = NULL;
  if (!popen || latest.parent == getpid())
    return;
  VALUE code = code_of_block(popen->env[ENV_BLOCK]);
  watched_popen = popen;
  const TmVmFrame *running = tm_thread_current()->context->frame;
  const volatile VALUE *instruction =
      is_block_of(popen, running) ? (const VALUE *)running->pc - 1 : NULL;
  VALUE before = instruction ? *instruction : 0;
  int failed;
  rb_protect(code ? watch_returns : watch_all_returns, code, &failed);
  /* A block that does nothing is returning already, by an instruction that Ruby has just rewritten
   * to announce it. */
  if (code && instruction && *instruction != before)
    tm_recorder_sign_off();
  else if (!code && (instruction || is_all_c_within(popen, running)))
    tm_recorder_sign_off_in_case();
}
