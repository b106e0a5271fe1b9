#include "recorder/base/adoption.h"

#include "format/linux.h"
#include "recorder/base/cpu-meter.h"
#include "recorder/base/readable.h"
#include "recorder/base/recorder.h"
#include "recorder/base/threads.h"

enum {
  MAX_CHAIN = 64,
  THREAD_WORDS_TO_SEARCH = 60, /* rb_thread_t is a little larger */
  FIBER_WORDS_TO_SEARCH = 112, /* from its context on */
  FIBER_OBJECT_WORD = 2,
};

/* As they were before the program, or a subclass, could replace them. */
static VALUE list_threads, is_stopped, native_id;
static ID own_mark; /* the key under which a thread that attaches the recorder says so */

static VALUE keep_method(VALUE receiver, const char *name)
{
  VALUE method = rb_obj_method(receiver, tm_symbol(name));
  rb_gc_register_mark_object(method);
  return method;
}

static VALUE keep_thread_method(const char *name)
{
  VALUE symbol = tm_symbol(name);
  return keep_method(rb_funcallv(rb_cThread, rb_intern("instance_method"), 1, &symbol),
                     "bind_call");
}

void tm_adoption_prepare(void)
{
  list_threads = keep_method(rb_cThread, "list");
  is_stopped = keep_thread_method("stop?");
  native_id = keep_thread_method("native_thread_id");
  own_mark = rb_intern("tidemark");
}

/* A context lies inside its fiber. NULL unless `word` is another fiber of the same thread. */
static const TmContext *as_sibling(const TmContext *known, const void *word)
{
  uintptr_t distance = (uintptr_t)known - (uintptr_t)known->fiber;
  const TmContext *context = (const TmContext *)((uintptr_t)word + distance);
  return word && context != known && tm_is_readable(context, sizeof *context) &&
                 context->fiber == word && context->thread == known->thread
             ? context
             : NULL;
}

/* It is the only fiber that a thread points to. */
static const TmContext *find_first_fiber(const TmContext *running)
{
  const void *const *words = (const void *const *)running->thread;
  for (int i = 0; i < THREAD_WORDS_TO_SEARCH; i++) {
    const TmContext *first = as_sibling(running, words[i]);
    if (first)
      return first;
  }
  return running;
}

/* A fiber points to its resumer, and in the next word of that is the way back. */
static const TmContext *find_resumer(const TmContext *context)
{
  const void *const *words = (const void *const *)context;
  for (int i = 0; i < FIBER_WORDS_TO_SEARCH && tm_is_readable(&words[i], sizeof *words); i++) {
    const TmContext *other = as_sibling(context, words[i]);
    const void *const *back = other ? (const void *const *)other + i + 1 : NULL;
    if (back && tm_is_readable(back, sizeof *back) && *back == context->fiber)
      return other;
  }
  return NULL;
}

static VALUE object_of_fiber(const TmContext *context)
{
  return ((const VALUE *)context->fiber)[FIBER_OBJECT_WORD];
}

/* Fills `chain` backwards from its end, and returns where it starts. */
static TmFiberLink *find_chain(const TmContext *context, TmFiberLink *chain)
{
  TmFiberLink *link = chain + MAX_CHAIN;
  const TmContext *first = object_of_fiber(context) ? find_first_fiber(context) : context;
  for (; context && context != first && link > chain + 1; context = find_resumer(context))
    *--link = (TmFiberLink){context, object_of_fiber(context)};
  *--link = (TmFiberLink){first};
  return link;
}

/* In a forked child, some Rubies still give the main thread the id that it had in the parent. */
static pid_t find_system_id(VALUE object)
{
  VALUE answer = tm_call(native_id, 1, &object, false);
  pid_t id = tm_is_true(answer) ? (pid_t)rb_num2long(answer) : 0;
  if (id > 0 && tm_thread_cpu_time(id) > 0)
    return id;
  return object == rb_thread_main() ? getpid() : 0;
}

static bool adopt(VALUE object)
{
  const TmContext *context = tm_vm_context_of(tm_vm_thread_of(object));
  if (!context->stack || !context->frame || tm_is_true(rb_thread_local_aref(object, own_mark)))
    return true;
  TmFoundAs found_as = object == rb_thread_current()                        ? TM_FOUND_RUNNING
                       : tm_is_true(tm_call(is_stopped, 1, &object, false)) ? TM_FOUND_BLOCKED
                                                                            : TM_FOUND_READY;
  /* One that has yet to run adds itself. */
  bool is_empty = (TmLevel)context->frame + tm_vm.frame_size >= tm_context_bottom(context);
  if (is_empty && found_as == TM_FOUND_READY && object != rb_thread_main())
    return true;
  pid_t system_id = found_as == TM_FOUND_RUNNING ? tm_gettid() : find_system_id(object);
  TmFiberLink chain[MAX_CHAIN];
  const TmFiberLink *start = find_chain(context, chain);
  return tm_threads_add(object, found_as, system_id, start, (size_t)(chain + MAX_CHAIN - start));
}

bool tm_adopt_threads(void)
{
  volatile VALUE threads = tm_call(list_threads, 0, NULL, false);
  bool is_whole = adopt(rb_thread_main());
  VALUE object;
  for (long i = 0; is_whole && (object = rb_ary_entry(threads, i)) != tm_vm.nil; i++)
    is_whole = object == rb_thread_main() || adopt(object);
  return is_whole;
}
