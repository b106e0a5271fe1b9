/* What the recorder knows of the interpreter's stacks and objects.
 *
 * The public API cannot read another thread's stack before 3.3 or a waiting fiber's at all, and
 * cannot tell that a stack overflow has unwound a method. These leading fields are the same from
 * 3.1 to 4.0, and tm_vm_check_layout() proves that before anything relies on them.
 *
 * Nothing here allocates a Ruby object or runs Ruby code, so all of it works in a GC hook. */
#pragma once

#include "recorder/base/hooks.h"
#include "recorder/base/ruby-api.h"

#include <stdatomic.h>

/* rb_control_frame_t. The stack grows down: a callee is at a lower address. */
typedef struct {
  const void *pc, *sp;
  VALUE iseq;
  VALUE self;
  const VALUE *env;
} TmVmFrame;

/* rb_thread_t */
typedef struct {
  const void *links[2];
  VALUE object;
  const void *const *ractor;
} TmVmThread;

/* rb_execution_context_t: one per fiber. `stack` is NULL once the fiber or thread has ended. */
typedef struct {
  const VALUE *stack;
  size_t stack_size;
  const TmVmFrame *frame;
  const void *tag;
  uint32_t interrupts, masked_interrupts;
  const void *fiber;
  const TmVmThread *thread;
} TmContext;

enum {
  TM_INTERRUPT_TIMER = 0x1,
  TM_INTERRUPT_WAKE = 0x2, /* by another thread, which may have left it an exception */
  TM_INTERRUPT_JOB = 0x4,
  TM_INTERRUPT_SIGNAL = 0x8,
  TM_ALL_INTERRUPTS = 0xf,

  /* Indexes from a frame's `env`. */
  TM_ENV_METHOD = -2,
  TM_ENV_OUTER = -1,
  TM_ENV_FLAGS = 0,

  TM_ENV_IS_OUTERMOST = 0x2,
  TM_ENV_IS_DEFINED_METHOD = 0x40,
};

/* Kinds of Ruby's internal objects. */
typedef enum {
  TM_MEMO_SPECIAL_VARIABLES = 2,
  TM_MEMO_METHOD_ENTRY = 6,
  TM_MEMO_CODE = 7,
} TmMemoType;

/* rb_trace_arg_t. The last three are set for C calls only, except `data`. */
struct TmEvent {
  uint32_t kind;
  const TmContext *context;
  const TmVmFrame *frame;
  VALUE self;
  ID original_name;
  ID called_name;
  VALUE owner;
  VALUE data;
};

/* rb_callable_method_entry_t */
typedef struct {
  VALUE flags, defined_class, definition;
  ID called_name;
  VALUE owner;
} TmMethodEntry;

typedef enum {
  TM_FRAME_KIND_METHOD, /* written in Ruby or C, or made by define_method */
  TM_FRAME_KIND_BLOCK,
  TM_FRAME_KIND_BODY, /* of a file, class or eval */
  TM_FRAME_KIND_INTERNAL,
} TmFrameKind;

typedef struct {
  VALUE nil, yes;
  size_t frame_size;
  uint32_t epoch;          /* rises with each announced GC */
  atomic_bool has_ractors; /* so GCs can pass unannounced */
} TmVm;

extern TmVm tm_vm;

/* Rises whenever an object's address may have come to mean another object. Caches keyed by
 * address check it, so the recorder need not keep the program's objects alive. */
static inline uint32_t tm_vm_epoch(void)
{
  bool has_ractors = atomic_load_explicit(&tm_vm.has_ractors, memory_order_relaxed);
  return tm_vm.epoch + (has_ractors ? (uint32_t)rb_gc_count() : 0);
}

static inline bool tm_ruby_is_before(int major, int minor)
{
  return ruby_api_version[0] < major ||
         (ruby_api_version[0] == major && ruby_api_version[1] < minor);
}

void tm_vm_init(void);

/* Call from a C method, inside a block, inside the Ruby method `name` of `receiver`, which `owner`
 * defines. */
bool tm_vm_check_layout(VALUE receiver, VALUE owner, ID name);

/* Of the fiber that a thread is running. */
const TmContext *tm_vm_context_of(const TmVmThread *thread);
const TmContext *tm_vm_current_context(void);

/* Whether Ruby is announcing an event to the current thread. */
bool tm_vm_is_in_hook(void);

/* Runs Ruby code that the program must not notice: no other thread runs meanwhile, no TracePoint
 * fires, and an exception that a thread has sent stays pending. Returns false if `work` raised. */
bool tm_vm_run_undisturbed(VALUE (*work)(VALUE), VALUE argument);

const TmVmThread *tm_vm_thread_of(VALUE object);

/* The main Ractor's context that Ruby sends requests for jobs to: as a rule, the one that held the
 * GVL last. May be NULL. Another thread may only compare it, unless it knows it to be alive. */
const TmContext *tm_vm_running_context(void);

const TmVmThread *tm_vm_main_thread(void);

/* The method that a frame's code belongs to, or NULL. */
const TmMethodEntry *tm_frame_method(const TmVmFrame *frame);
TmFrameKind tm_frame_kind(const TmVmFrame *frame);
bool tm_frame_is_c_method(const TmVmFrame *frame);
bool tm_frame_is_plain_method(const TmVmFrame *frame); /* made by `def` */
bool tm_frame_is_clause(const TmVmFrame *frame); /* `rescue` or `ensure`, of the frame outside */

static inline const VALUE *tm_env_outer(const VALUE *env)
{
  return (const VALUE *)(env[TM_ENV_OUTER] & ~(VALUE)3);
}

/* `object` must be the address of an object. */
bool tm_is_memo(VALUE object, TmMemoType type);

/* Where method lookup starts for `object`; 0 for an internal object. */
VALUE tm_class_of(VALUE object);

/* The class or module that a link of a superclass chain stands for. */
VALUE tm_chain_module(VALUE link);

bool tm_is_module(VALUE object);

/* Whether `klass` is a singleton class, and of what. */
bool tm_singleton_object(VALUE klass, VALUE *object);

/* These point into Ruby's heap: use them before Ruby code runs again. NULL for nil. */
const char *tm_string_text(VALUE string);
const char *tm_module_name(VALUE module);

static inline VALUE tm_symbol(const char *name)
{
  return rb_id2sym(rb_intern(name));
}

/* rb_method_call() would pass on the block of whatever C method the program is in. */
static inline VALUE tm_call(VALUE method, int argc, const VALUE *argv, bool has_keywords)
{
  return rb_method_call_with_block_kw(argc, argv, method, tm_vm.nil, has_keywords);
}

static inline VALUE tm_boolean(bool value)
{
  return value ? tm_vm.yes : 0;
}

static inline bool tm_is_true(VALUE value)
{
  return value != 0 && value != tm_vm.nil;
}

/* A place on a fiber's stack; deeper is smaller. A C call is announced from its caller's frame,
 * and is given the odd level just inside that. */
typedef uintptr_t TmLevel;

static inline TmLevel tm_event_level(const TmEvent *event)
{
  return (TmLevel)event->frame - ((event->kind & (RUBY_EVENT_C_CALL | RUBY_EVENT_C_RETURN)) != 0);
}

static inline bool tm_level_is_c_call(TmLevel level)
{
  return level & 1;
}

/* The address of the frame that the call at `level` runs in. */
static inline TmLevel tm_level_frame(TmLevel level)
{
  return tm_level_is_c_call(level) ? level + 1 - tm_vm.frame_size : level;
}

/* Just outside the outermost frame. */
static inline TmLevel tm_context_bottom(const TmContext *context)
{
  return (TmLevel)(context->stack + context->stack_size);
}

/* The name of the method that the frame at `level` belongs to; 0 for none. */
static inline ID tm_level_name(TmLevel level)
{
  const TmMethodEntry *method = tm_frame_method((const TmVmFrame *)level);
  return method ? method->called_name : 0;
}

/* Whether the stack still has a frame of that name at `level`. */
static inline bool tm_level_runs(const TmContext *context, TmLevel level, ID name)
{
  return context->stack && context->frame && level >= (TmLevel)context->frame &&
         level < tm_context_bottom(context) &&
         tm_frame_kind((const TmVmFrame *)level) != TM_FRAME_KIND_INTERNAL &&
         tm_level_name(level) == name;
}

static inline size_t tm_hash_words(uintptr_t a, uintptr_t b)
{
  return (size_t)(((uint64_t)a * 0x9E3779B97F4A7C15U + (uint64_t)b * 0xC2B2AE3D27D4EB4FU) >> 32);
}
