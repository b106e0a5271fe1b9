#include "recorder/sampling/frame-copy.h"

#include "recorder/base/readable.h"

enum {
  MAX_BLOCK_NESTING = 32,
};

/* A fiber that ends clears these while they are being read. */
typedef struct {
  TmLevel low, high;
} Bounds;

static Bounds bounds_of(const volatile TmContext *context)
{
  TmLevel low = (TmLevel)context->stack;
  return (Bounds){low, low ? low + context->stack_size * sizeof(VALUE) : 0};
}

/* The outermost frame runs no code. */
static bool holds_frame(Bounds stack, TmLevel level)
{
  return level >= stack.low && level + tm_vm.frame_size < stack.high;
}

/* As a number, since `env` may be any word. */
static uintptr_t first_word_of(const VALUE *env)
{
  return (uintptr_t)env - (size_t)-TM_ENV_METHOD * sizeof *env;
}

static bool holds_env(Bounds stack, const VALUE *env)
{
  uintptr_t first = first_word_of(env);
  return first >= stack.low && first < stack.high && (TmLevel)env < stack.high &&
         first % sizeof *env == 0;
}

static bool names_method(VALUE flags)
{
  return flags & (TM_ENV_IS_OUTERMOST | TM_ENV_IS_DEFINED_METHOD);
}

static TmFrameCopy copy_frame(Bounds stack, const volatile TmVmFrame *frame)
{
  TmFrameCopy copy = {.pc = frame->pc, .iseq = frame->iseq, .outer = frame->env};
  for (int depth = 0; depth < MAX_BLOCK_NESTING && holds_env(stack, copy.outer); depth++) {
    const volatile VALUE *env = copy.outer;
    VALUE flags = env[TM_ENV_FLAGS];
    if (depth == 0)
      copy.flags = flags;
    if (names_method(flags))
      return (TmFrameCopy){copy.pc, copy.iseq, copy.flags, env[TM_ENV_METHOD], NULL};
    copy.outer = tm_env_outer(copy.outer);
  }
  return copy;
}

uint32_t tm_frames_copy(const TmContext *context, TmLevel top, TmFrameCopy *copies, uint32_t limit)
{
  Bounds stack = bounds_of(context);
  uint32_t count = 0;
  for (; count < limit && holds_frame(stack, top); top += tm_vm.frame_size)
    copies[count++] = copy_frame(stack, (const TmVmFrame *)top);
  return count;
}

bool tm_frame_is_as_copied(const TmVmFrame *frame, const TmFrameCopy *copy)
{
  return frame->iseq == copy->iseq && (copy->iseq || (VALUE)tm_frame_method(frame) == copy->method);
}

static bool is_live_memo(VALUE word, TmMemoType type)
{
  return tm_is_readable((const void *)word, sizeof(TmMethodEntry)) && tm_is_memo(word, type) &&
         !(rb_objspace_garbage_object_p && rb_objspace_garbage_object_p(word));
}

/* Goes on with the search for the method among variables that a Proc has moved to the heap. */
static bool finish_copy(TmFrameCopy *copy)
{
  for (int depth = 0; copy->outer; depth++) {
    const VALUE *env = copy->outer;
    if (depth == MAX_BLOCK_NESTING ||
        !tm_is_readable((const void *)first_word_of(env), 3 * sizeof *env))
      return false;
    copy->flags = copy->flags ? copy->flags : env[TM_ENV_FLAGS];
    copy->method = env[TM_ENV_METHOD];
    copy->outer = names_method(env[TM_ENV_FLAGS]) ? NULL : tm_env_outer(env);
  }
  return true;
}

/* 0 for none. */
static VALUE method_entry(VALUE word)
{
  if (is_live_memo(word, TM_MEMO_SPECIAL_VARIABLES))
    word = ((const VALUE *)word)[1];
  if (!is_live_memo(word, TM_MEMO_METHOD_ENTRY))
    return 0;
  VALUE owner = ((const TmMethodEntry *)word)->owner;
  return tm_is_readable((const void *)owner, sizeof owner) && tm_is_module(owner) ? word : 0;
}

bool tm_frame_revive(const TmFrameCopy *torn, TmRevivedFrame *revived)
{
  TmFrameCopy copy = *torn;
  if (!finish_copy(&copy))
    return false;
  VALUE method = method_entry(copy.method);
  VALUE *env = revived->env - TM_ENV_METHOD;
  env[TM_ENV_METHOD] = method;
  env[TM_ENV_OUTER] = 0;
  env[TM_ENV_FLAGS] = copy.flags | TM_ENV_IS_OUTERMOST;
  TmVmFrame *frame = &revived->frame;
  *frame = (TmVmFrame){.pc = env, .env = env}; /* any pc shows that the frame runs code */

  if (tm_frame_is_c_method(frame))
    return method != 0;
  TmFrameKind kind = tm_frame_kind(frame);
  if (kind == TM_FRAME_KIND_INTERNAL && !is_live_memo(copy.iseq, TM_MEMO_CODE))
    return true;
  frame->iseq = copy.iseq;
  return is_live_memo(copy.iseq, TM_MEMO_CODE) && (method || kind != TM_FRAME_KIND_METHOD);
}
