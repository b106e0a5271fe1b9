#include "recorder/base/vm.h"

#include "recorder/base/readable.h"

#include <errno.h>
#include <pthread.h>

enum {
  TYPE_MASK = 0x1f,
  TYPE_CLASS = 0x02,
  TYPE_MODULE = 0x03,
  TYPE_MEMO = 0x1a,
  TYPE_INCLUDED_MODULE = 0x1c,

  MEMO_SHIFT = 12,
  MEMO_MASK = 0xf,

  RACTOR_WORDS_TO_SEARCH = 96,
  THREAD_WORDS_TO_SEARCH = 16,
  CONTEXT_WORDS_TO_SEARCH = 24,
  DATA_WORD = 4, /* of an object that wraps a C structure */

  MAGIC_MASK = 0x7fff0001,
  MAGIC_METHOD = 0x11110001,
  MAGIC_BLOCK = 0x22220001,
  MAGIC_CLASS = 0x33330001,
  MAGIC_TOP = 0x44440001,
  MAGIC_C_METHOD = 0x55550001,
  MAGIC_EVAL = 0x77770001,
  MAGIC_CLAUSE = 0x78880001,
};

TmVm tm_vm = {.epoch = 1};

static ID attached_name;
static const TmContext *first_context; /* where the layout was checked */
static int context_word;               /* of a thread */
static int event_word;                 /* of a context; 0 if unknown */
static pthread_t checker;
static const TmContext *const volatile *running_context;

void tm_vm_init(void)
{
  tm_vm.nil = rb_ary_entry(rb_ary_new(), 0);
  tm_vm.yes = rb_equal(tm_vm.nil, tm_vm.nil);
  attached_name = rb_intern("__attached__");
}

static VALUE word_of(VALUE object, int index)
{
  return ((const VALUE *)object)[index];
}

static VALUE memo_type(VALUE memo)
{
  return word_of(memo, 0) >> MEMO_SHIFT & MEMO_MASK;
}

const TmMethodEntry *tm_frame_method(const TmVmFrame *frame)
{
  for (const VALUE *env = frame->env; env; env = tm_env_outer(env)) {
    VALUE memo = env[TM_ENV_METHOD];
    if (memo && memo_type(memo) == TM_MEMO_SPECIAL_VARIABLES)
      memo = word_of(memo, 1);
    if (memo && memo_type(memo) == TM_MEMO_METHOD_ENTRY)
      return (const TmMethodEntry *)memo;
    if (env[TM_ENV_FLAGS] & TM_ENV_IS_OUTERMOST)
      break;
  }
  return NULL;
}

TmFrameKind tm_frame_kind(const TmVmFrame *frame)
{
  VALUE flags = frame->env[TM_ENV_FLAGS];
  switch (flags & MAGIC_MASK) {
  case MAGIC_METHOD:
  case MAGIC_C_METHOD:
    return TM_FRAME_KIND_METHOD;
  case MAGIC_BLOCK:
    return flags & TM_ENV_IS_DEFINED_METHOD ? TM_FRAME_KIND_METHOD : TM_FRAME_KIND_BLOCK;
  case MAGIC_CLASS:
  case MAGIC_TOP:
  case MAGIC_EVAL:
    return frame->iseq && frame->pc ? TM_FRAME_KIND_BODY : TM_FRAME_KIND_INTERNAL;
  default:
    return TM_FRAME_KIND_INTERNAL;
  }
}

bool tm_frame_is_c_method(const TmVmFrame *frame)
{
  return (frame->env[TM_ENV_FLAGS] & MAGIC_MASK) == MAGIC_C_METHOD;
}

bool tm_frame_is_plain_method(const TmVmFrame *frame)
{
  return (frame->env[TM_ENV_FLAGS] & MAGIC_MASK) == MAGIC_METHOD;
}

bool tm_frame_is_clause(const TmVmFrame *frame)
{
  return (frame->env[TM_ENV_FLAGS] & MAGIC_MASK) == MAGIC_CLAUSE;
}

static bool is_immediate(VALUE object)
{
  return (object & 7) || !tm_is_true(object);
}

static bool has_type(VALUE object, VALUE type)
{
  return !is_immediate(object) && (word_of(object, 0) & TYPE_MASK) == type;
}

bool tm_is_memo(VALUE object, TmMemoType type)
{
  return has_type(object, TYPE_MEMO) && memo_type(object) == type;
}

VALUE tm_class_of(VALUE object)
{
  return is_immediate(object) ? rb_obj_class(object) : word_of(object, 1);
}

VALUE tm_chain_module(VALUE link)
{
  return has_type(link, TYPE_INCLUDED_MODULE) ? word_of(link, 1) : link;
}

bool tm_is_module(VALUE object)
{
  return has_type(object, TYPE_CLASS) || has_type(object, TYPE_MODULE);
}

bool tm_singleton_object(VALUE klass, VALUE *object)
{
  if (!has_type(klass, TYPE_CLASS) || rb_class_real(klass) == klass)
    return false;
  *object = rb_class_attached_object ? rb_class_attached_object(klass)
                                     : rb_attr_get(klass, attached_name);
  return true;
}

const char *tm_string_text(VALUE string)
{
  return tm_is_true(string) ? rb_string_value_ptr(&string) : NULL;
}

const char *tm_module_name(VALUE module)
{
  const char *name = tm_is_module(module) ? tm_string_text(rb_class_path_cached(module)) : NULL;
  /* A class inside an anonymous one has an address in its name, which differs in every run. */
  return name && name[0] != '#' ? name : NULL;
}

static void take_context(VALUE data, const TmEvent *event)
{
  if (!pthread_equal(checker, pthread_self()) || event->kind != RUBY_EVENT_NEWOBJ ||
      event->self != rb_tracearg_self(event) || event->context->frame != event->frame)
    return;
  first_context = event->context;
  for (int i = 0; !event_word && i < CONTEXT_WORDS_TO_SEARCH; i++)
    event_word = word_of((VALUE)first_context, i) == (VALUE)event ? i : 0;
}

/* Finds the frame size by looking for the calling method's frame further out. */
static bool find_frame_size(const TmContext *context, VALUE receiver, const VALUE *entries)
{
  enum {
    CALLERS = 3 /* the block, the method that yields, and the method with the block */
  };
  for (size_t size = sizeof(TmVmFrame); size <= 12 * sizeof(VALUE); size += sizeof(VALUE)) {
    TmLevel level = (TmLevel)context->frame;
    if ((tm_context_bottom(context) - level) % size != 0)
      continue;
    bool fits = level + CALLERS * size < tm_context_bottom(context);
    for (size_t i = 1; fits && i <= CALLERS; i++)
      fits = ((const TmVmFrame *)(level + i * size))->self == receiver;
    if (fits) {
      tm_vm.frame_size = size;
      return (VALUE)tm_frame_method((const TmVmFrame *)(level + CALLERS * size)) ==
             entries[CALLERS];
    }
  }
  return false;
}

static bool find_context_word(const TmContext *context)
{
  const TmVmThread *thread = context->thread;
  if (thread != tm_vm_thread_of(rb_thread_current()) || thread->object != rb_thread_current())
    return false;
  for (context_word = 0; context_word < THREAD_WORDS_TO_SEARCH; context_word++)
    if (tm_vm_context_of(thread) == context)
      return true;
  return false;
}

/* A Ractor keeps its running context just before its main thread. */
static bool find_running_context(const TmContext *context)
{
  const TmVmThread *thread = tm_vm_thread_of(rb_thread_main());
  for (int i = 0; i < RACTOR_WORDS_TO_SEARCH; i++) {
    const void *const *word = &thread->ractor[i];
    if (tm_is_readable(word, 2 * sizeof *word) && word[0] == context && word[1] == thread) {
      running_context = (const TmContext *const *)word;
      return true;
    }
  }
  return false;
}

bool tm_vm_check_layout(VALUE receiver, VALUE owner, ID name)
{
  checker = pthread_self();
  /* Allocation is the one event that can be hooked without slowing the program for good. */
  tm_vm_add_hook(take_context, RUBY_EVENT_NEWOBJ);
  rb_ary_new();
  tm_vm_remove_hook(take_context);

  const TmContext *context = first_context;
  VALUE entries[4];
  if (!context || (TmLevel)context->frame < (TmLevel)context->stack ||
      (TmLevel)context->frame >= tm_context_bottom(context) ||
      rb_profile_frames(0, 4, entries, NULL) != 4 || !find_frame_size(context, receiver, entries))
    return false;

  const TmVmFrame *block = (const TmVmFrame *)((TmLevel)context->frame + tm_vm.frame_size);
  const TmMethodEntry *method = tm_frame_method(block);
  return tm_frame_kind(context->frame) == TM_FRAME_KIND_METHOD &&
         tm_frame_kind(block) == TM_FRAME_KIND_BLOCK && (VALUE)method == entries[3] &&
         method->called_name == name && method->owner == owner && find_context_word(context) &&
         find_running_context(context) && tm_is_memo((VALUE)method, TM_MEMO_METHOD_ENTRY) &&
         tm_is_memo(block->iseq, TM_MEMO_CODE);
}

const TmVmThread *tm_vm_thread_of(VALUE object)
{
  return (const TmVmThread *)word_of(object, DATA_WORD);
}

const TmContext *tm_vm_context_of(const TmVmThread *thread)
{
  return ((const TmContext *const volatile *)thread)[context_word];
}

const TmContext *tm_vm_current_context(void)
{
  return tm_vm_context_of(tm_vm_thread_of(rb_thread_current()));
}

bool tm_vm_is_in_hook(void)
{
  return event_word && word_of((VALUE)tm_vm_current_context(), event_word);
}

bool tm_vm_run_undisturbed(VALUE (*work)(VALUE), VALUE argument)
{
  static const TmEvent no_event;
  int saved = errno, failed;
  VALUE error = rb_errinfo();
  TmContext *context = (TmContext *)tm_vm_current_context();
  uint32_t mask = context->masked_interrupts;
  context->masked_interrupts |= TM_ALL_INTERRUPTS;
  /* Ruby announces only GCs and allocations while it believes that an event is under way. */
  const TmEvent **event = (const TmEvent **)context + event_word;
  bool mutes = event_word && !*event;
  if (mutes)
    *event = &no_event;
  rb_protect(work, argument, &failed);
  if (mutes)
    *event = NULL;
  context->masked_interrupts = mask;
  if (rb_errinfo() != error)
    rb_set_errinfo(error);
  errno = saved;
  return !failed;
}

const TmContext *tm_vm_running_context(void)
{
  return *running_context;
}

const TmVmThread *tm_vm_main_thread(void)
{
  return ((const TmVmThread *const volatile *)running_context)[1];
}
