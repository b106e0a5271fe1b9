#include "recorder/base/threads.h"

#include "format/linux.h"
#include "recorder/base/allocated.h"
#include "recorder/base/fiber-tasks.h"
#include "recorder/base/open-requests.h"
#include "recorder/base/recorder.h"
#include "recorder/base/regions.h"
#include "recorder/base/source.h"
#include "recorder/base/thread-names.h"

#include <string.h>
#include <unistd.h>

enum {
  MAX_CHAIN = 256, /* of fibers waiting on one another */
  INDEX_SIZE = 1 << 12,
  LIVING_PER_SEARCH = 8, /* threads that one search for dead ones looks at */
};

static TmRubyThread nobody;
TmRubyThread *tm_threads;
TmRubyThread *_Atomic tm_recent_thread = &nobody;

static TmRubyThread *index_by_object[INDEX_SIZE];
static TmRubyThread *spare_threads;
static TmRubyThread *next_to_check; /* for having died */
static pthread_key_t exit_guard;
static uint32_t n_numbered;
static size_t parts_size;
static ID transfer_name;

static TmRubyThread **index_link(VALUE object)
{
  TmRubyThread **link = &index_by_object[tm_hash_words(object, 0) % INDEX_SIZE];
  while (*link && (*link)->object != object)
    link = &(*link)->same_hash;
  return link;
}

/* A thread's Ruby stack goes with its native one, which must outlast the ticker's look at it. */
static void wait_for_ticker(void *unused)
{
  tm_lock();
  tm_unlock();
}

/* Needs the lock. */
static void enrol(TmRubyThread *thread)
{
  thread->number = ++n_numbered;
  thread->root = 0;
  tm_thread_write_name(thread, thread->number == 1 ? "main" : "");
}

/* Needs the lock. */
static bool push_fiber(TmRubyThread *thread, TmFiberLink link, bool is_task)
{
  TmFiber *fiber = tm_fiber_take(link.context);
  if (!fiber)
    return false;
  fiber->resumer = thread->fiber;
  tm_fiber_choose_owner(fiber, is_task);
  fiber->object = link.object;
  thread->fiber = fiber;
  thread->context = link.context;
  return true;
}

static TmRubyThread *add(VALUE object, TmFoundAs found_as, pid_t system_id,
                         const TmFiberLink *chain, size_t length)
{
  tm_lock();
  TmRubyThread model = {.object = object, .found_as = found_as, .system_id = system_id};
  TmRubyThread *thread =
      spare_threads ? spare_threads : tm_grow(NULL, 0, sizeof *thread + parts_size);
  for (size_t i = 0; thread && i < length; i++)
    push_fiber(&model, chain[i], false);
  if (model.fiber) {
    spare_threads = thread->next;
    model.next = tm_threads;
    *thread = model;
    memset(thread->parts, 0, parts_size);
    enrol(thread);
    TM_TELL_SOURCES(add_thread, thread);
    if (tm_threads)
      tm_threads->link = &thread->next;
    thread->link = &tm_threads;
    *index_link(object) = tm_threads = thread;
  }
  tm_unlock();
  if (!model.fiber)
    return NULL;
  if (found_as == TM_FOUND_RUNNING) {
    pthread_setspecific(exit_guard, thread);
    tm_allocated_hand_over(thread);
  }
  tm_regions_settle(thread);
  return thread;
}

/* Needs the lock. */
static void remove_thread(TmRubyThread *thread)
{
  *thread->link = thread->next;
  if (thread->next)
    thread->next->link = thread->link;
  *index_link(thread->object) = thread->same_hash;
  if (next_to_check == thread)
    next_to_check = thread->next;
  TM_TELL_SOURCES(remove_thread, thread);
  while (thread->fiber) {
    TmFiber *fiber = thread->fiber;
    thread->fiber = fiber->resumer;
    tm_fiber_discard(fiber);
  }
  *thread = (TmRubyThread){.next = spare_threads};
  spare_threads = thread;
}

TmRubyThread *tm_thread_of_object(VALUE object)
{
  return *index_link(object);
}

static TmRubyThread *find(VALUE object)
{
  tm_lock();
  TmRubyThread *thread = tm_thread_of_object(object);
  tm_unlock();
  if (thread)
    tm_recent_thread = thread;
  return thread;
}

TmRubyThread *tm_thread_find(const TmContext *context)
{
  TmRubyThread *thread = find(context->thread->object);
  return thread && thread->context == context ? thread : NULL;
}

TmRubyThread *tm_thread_current(void)
{
  TmRubyThread *recent = tm_recent_thread;
  VALUE object = rb_thread_current();
  return recent->object == object ? recent : find(object);
}

size_t tm_thread_depth(const TmRubyThread *thread)
{
  size_t bytes = 0;
  for (const TmFiber *fiber = thread->fiber; fiber; fiber = fiber->resumer)
    if (fiber->context->stack && fiber->context->frame)
      bytes += tm_context_bottom(fiber->context) - (TmLevel)fiber->context->frame;
  return bytes / tm_vm.frame_size;
}

TmNodeId tm_thread_root(TmRubyThread *thread)
{
  if (!thread->root)
    thread->root = tm_tree_add_root(thread->number);
  return thread->root;
}

bool tm_threads_add(VALUE object, TmFoundAs found_as, pid_t system_id, const TmFiberLink *chain,
                    size_t length)
{
  TmRubyThread *thread = add(object, found_as, system_id, chain, length);
  if (thread && thread->number != 1) {
    /* The system's name is cut short, so it counts only once it changes. */
    tm_lock();
    tm_thread_take_system_name(thread);
    tm_unlock();
    tm_thread_take_name(object, thread->number);
  }
  return thread != NULL;
}

static void retire(TmRubyThread *thread)
{
  VALUE object = thread->object;
  uint32_t number = thread->number;
  tm_lock();
  remove_thread(thread);
  tm_unlock();
  tm_thread_take_name(object, number);
}

/* Ruby announces no end for a thread that was killed or that raised. Each search goes on where the
 * last one stopped, so that it costs the same however many threads there are. */
static void retire_the_dead(void)
{
  for (int living = 0; tm_threads && living < LIVING_PER_SEARCH;) {
    TmRubyThread *thread = next_to_check ? next_to_check : tm_threads;
    next_to_check = thread->next;
    if (tm_thread_is_alive(thread))
      living++;
    else
      retire(thread);
  }
}

void tm_threads_retire_all(void)
{
  while (tm_threads)
    retire(tm_threads);
}

/* A fiber that hands over with transfer does not wait for the next, and so lends it no state. */
static bool is_transferring(const TmFiber *fiber)
{
  const TmContext *context = fiber->context;
  if (!context->stack || !context->frame)
    return true;
  const TmMethodEntry *method = tm_frame_method(context->frame);
  return method && method->called_name == transfer_name;
}

static void leave_fiber(TmRubyThread *thread)
{
  TmFiber *fiber = thread->fiber;
  thread->fiber = fiber->resumer;
  tm_open_requests_suspend(thread, fiber);
  if (fiber->context->stack)
    tm_fiber_suspend(fiber);
  else
    tm_fiber_discard(fiber);
}

static void switch_fiber(TmRubyThread *thread, const TmContext *context)
{
  VALUE object = rb_fiber_current();
  bool is_task = tm_switch_is_schedulers(thread->fiber);
  TM_TELL_SOURCES(catch_up, thread, 0);
  /* The next fiber must inherit nothing that a stack overflow has ended. */
  tm_regions_close_stale(thread);
  if (tm_open_requests_exist())
    tm_allocated_update(thread);
  tm_lock();
  uint32_t length = 0;
  TmFiber *fiber = thread->fiber;
  for (; fiber && fiber->context != context; fiber = fiber->resumer)
    length++;

  if (fiber) {
    while (thread->fiber != fiber)
      leave_fiber(thread);
  } else {
    if (thread->fiber->resumer && (length >= MAX_CHAIN || is_transferring(thread->fiber)))
      leave_fiber(thread);
    push_fiber(thread, (TmFiberLink){context, object}, is_task);
  }
  thread->context = thread->fiber->context;
  if (tm_open_requests_exist())
    tm_open_requests_follow(thread);
  tm_unlock();
  tm_running_calls_meet_fiber(thread);
  tm_regions_settle(thread);
}

static void on_thread_event(VALUE data, const TmEvent *event)
{
  if (!tm_recording())
    return;
  TmRubyThread *thread = tm_thread_current();
  if (event->kind == RUBY_EVENT_FIBER_SWITCH) {
    if (thread)
      switch_fiber(thread, event->context);
    return;
  }

  if (event->kind == RUBY_EVENT_THREAD_BEGIN && !thread) {
    add(rb_thread_current(), TM_FOUND_RUNNING, tm_gettid(), &(TmFiberLink){event->context}, 1);
  } else if (event->kind == RUBY_EVENT_THREAD_END && thread) {
    TM_TELL_SOURCES(catch_up, thread, 0);
    retire(thread);
  }
  retire_the_dead();
}

static void mark_threads(void *unused)
{
  /* Even an unannounced GC must not free a fiber while the ticker touches it. */
  tm_lock();
  tm_unlock();
  for (const TmRubyThread *thread = tm_threads; thread; thread = thread->next) {
    rb_gc_mark(thread->object);
    for (const TmFiber *fiber = thread->fiber; fiber; fiber = fiber->resumer)
      rb_gc_mark(fiber->object);
  }
}

size_t tm_threads_reserve_part(size_t size)
{
  size_t offset = parts_size;
  parts_size += size + -size % _Alignof(max_align_t);
  return offset;
}

bool tm_threads_prepare(void)
{
  static const RubyDataType marker = {.name = "tidemark", .mark = mark_threads};
  rb_gc_register_mark_object(rb_data_typed_object_wrap(0, &tm_threads, &marker));
  tm_thread_names_prepare();
  transfer_name = rb_intern("transfer");
  return pthread_key_create(&exit_guard, wait_for_ticker) == 0;
}

void tm_threads_start(void)
{
  tm_vm_add_hook(on_thread_event,
                 RUBY_EVENT_THREAD_BEGIN | RUBY_EVENT_THREAD_END | RUBY_EVENT_FIBER_SWITCH);
}

void tm_threads_stop(void)
{
  tm_vm_remove_hook(on_thread_event);
  tm_lock();
  while (tm_threads)
    remove_thread(tm_threads);
  tm_fibers_stop();
  n_numbered = 0;
  tm_unlock();
  tm_allocated_stop();
}

void tm_threads_drop_others(VALUE survivor)
{
  for (TmRubyThread *thread = tm_threads, *next; thread; thread = next) {
    next = thread->next;
    if (thread->object != survivor)
      remove_thread(thread);
  }
}

void tm_threads_after_fork(void)
{
  n_numbered = 0;
  if (!tm_threads)
    return;
  tm_threads->found_as = TM_FOUND_RUNNING;
  tm_threads->system_id = tm_gettid();
  enrol(tm_threads);
}

void tm_threads_each_fiber(void (*visit)(TmFiber *fiber))
{
  for (TmRubyThread *thread = tm_threads; thread; thread = thread->next)
    for (TmFiber *fiber = thread->fiber; fiber; fiber = fiber->resumer)
      visit(fiber);
  tm_fibers_each_suspended(visit);
}

static void carry_methods(TmFiber *fiber)
{
  for (uint32_t i = 0; i < fiber->n_regions; i++)
    fiber->regions[i].c_method = tm_methods_carry(fiber->regions[i].c_method);
}

void tm_threads_renumber(void)
{
  for (TmRubyThread *thread = tm_threads; thread; thread = thread->next)
    thread->root = tm_tree_carry(thread->root);
  tm_threads_each_fiber(carry_methods);
}
