/* Exact calls and times. The hook sees every call in the process, so it goes in only when
 * collection first comes ON, and out again once that has been OFF for a while. */
#include "recorder/base/recorder.h"
#include "recorder/base/regions.h"
#include "recorder/base/source.h"
#include "recorder/base/spare-stack.h"
#include "recorder/base/spool-writer.h"
#include "recorder/base/states.h"
#include "recorder/code/untracing.h"
#include "recorder/collectors/calls.h"
#include "recorder/collectors/watch.h"
#include "recorder/tracing/trace-clock.h"
#include "recorder/tracing/traced-calls.h"
#include "recorder/tracing/traced-waits.h"

enum {
  CALL_EVENTS = RUBY_EVENT_CALL | RUBY_EVENT_C_CALL,
  RETURN_EVENTS = RUBY_EVENT_RETURN | RUBY_EVENT_C_RETURN,
  EVENTS_PER_IDLE_CHECK = 1024,
  MIN_IDLE_NS = 1000000,
  UNANNOUNCED_WAIT_NS = 20000, /* the shortest that is looked for */
};

static struct {
  bool installed;
  uint32_t generation; /* rises with each installation: older stacks have missed events */
  uint64_t install_ns, idle_since;
  uint32_t idle_events;

  _Atomic uint64_t paused_until; /* in ticks */
} tracer;

static inline uint64_t uncharged_ticks(const TmRubyThread *thread, uint64_t now)
{
  uint64_t since = thread->traced_since;
  uint64_t paused_until = atomic_load_explicit(&tracer.paused_until, memory_order_relaxed);
  since = since > paused_until ? since : paused_until;
  return now > since && !tm_paused() ? now - since : 0;
}

/* Returns the ticks that the thread ran for. */
__attribute__((noinline)) static uint64_t charge_waits(TmRubyThread *thread, uint64_t ticks,
                                                       uint64_t now)
{
  double tick_ns = tm_trace_tick_ns();
  tm_lock();
  double waited = (double)tm_traced_waits_charge(thread, (uint64_t)((double)ticks * tick_ns));
  thread->traced_since = now;
  thread->traced_patience =
      tm_states_are_announced() ? UINT64_MAX : (uint64_t)(UNANNOUNCED_WAIT_NS / tick_ns);
  tm_unlock();
  return waited / tick_ns < (double)ticks ? ticks - (uint64_t)(waited / tick_ns) : 0;
}

static void change_state(TmRubyThread *thread, TmThreadState state)
{
  thread->traced_patience = 0;
}

/* Gives the time since the thread's last event to the method that was running. */
static inline void charge(TmRubyThread *thread)
{
  uint64_t now = tm_trace_ticks();
  uint64_t ticks = uncharged_ticks(thread, now);
  if (now - thread->traced_since >= thread->traced_patience)
    ticks = charge_waits(thread, ticks, now);
  thread->traced_since = now;
  tm_nodes[thread->traced_node].counts.ticks += ticks;
}

static void catch_up(TmRubyThread *thread, TmLevel limit)
{
  if (tracer.installed)
    charge(thread);
}

static void skip_time(TmRubyThread *thread, uint64_t start, uint64_t end)
{
  thread->traced_since = tm_trace_ticks();
}

static void follow_state(TmRubyThread *thread)
{
  if (!tracer.installed)
    return;
  charge(thread);
  tm_traced_graft(thread, thread->fiber, tracer.generation);
  tm_traced_drop_from(thread->fiber, (TmLevel)thread->context->frame - 2);
  thread->traced_node = thread->on ? tm_traced_node(thread->fiber) : 0;
}

__attribute__((always_inline)) static inline void push_call(TmRubyThread *thread, TmLevel level,
                                                            TmMethodId method)
{
  TmFiber *fiber = thread->fiber;
  if (fiber->n_calls == fiber->calls_capacity && !tm_traced_grow(fiber))
    return;
  TmNodeId caller = tm_traced_node(fiber);
  TmNodeId node = thread->on ? tm_tree_child(caller, method) : caller;
  if (node != caller && !tm_paused())
    tm_nodes[node].counts.calls++;
  fiber->calls[fiber->n_calls++] = (TmTracedCall){level, thread->on ? method : 0, node};
}

__attribute__((always_inline)) static inline const TmMethodSlot *callee(const TmEvent *event)
{
  return event->kind == RUBY_EVENT_C_CALL ? tm_method_of_c_call(event)
                                          : tm_method_of_frame(event->frame);
}

/* Whether the innermost region is at `level` or deeper. */
static inline bool has_region_from(const TmFiber *fiber, TmLevel level)
{
  return fiber->n_regions && fiber->regions[fiber->n_regions - 1].level <= level;
}

static inline void on_call(TmRubyThread *thread, const TmEvent *event)
{
  tm_raise_if_stack_is_full();
  TmLevel level = tm_event_level(event);
  const TmMethodSlot *slot = callee(event);
  TmMethodId method = slot->method;
  tm_traced_drop_from(thread->fiber, level);
  if (slot->wanted || has_region_from(thread->fiber, level))
    tm_calls_enter(thread, event, &tracer);
  push_call(thread, level, method);
}

static inline void on_return(TmRubyThread *thread, const TmEvent *event)
{
  TmFiber *fiber = thread->fiber;
  TmLevel level = tm_event_level(event);
  tm_traced_drop_from(fiber, level - 1);
  /* When an exception leaves a C method, the return is announced from the method's own frame. */
  if (fiber->n_calls && event->kind == RUBY_EVENT_C_RETURN) {
    TmLevel open = fiber->calls[fiber->n_calls - 1].level;
    if (tm_level_is_c_call(open) && tm_level_frame(open) == (TmLevel)event->frame)
      level = open;
  }
  tm_traced_drop_from(fiber, level);
  if (has_region_from(fiber, level + tm_vm.frame_size))
    tm_calls_leave(thread, event);
}

static void on_event(VALUE data, const TmEvent *event);

static void remove_hook(void)
{
  if (tracer.installed)
    tm_vm_remove_hook(on_event);
  tracer.installed = false;
}

static void remove_hook_if_idle(void)
{
  uint64_t now = tm_now();
  if (tm_regions_any_on() || !tracer.idle_since)
    tracer.idle_since = tm_regions_any_on() ? 0 : now;
  else if (now - tracer.idle_since > 2 * tracer.install_ns + MIN_IDLE_NS)
    remove_hook();
}

static void on_event(VALUE data, const TmEvent *event)
{
  TmRubyThread *thread = tm_recording() ? tm_thread_of(event) : NULL;
  if (!thread || thread->own_code)
    return;
  if (thread->fiber->tracer_generation != tracer.generation)
    follow_state(thread);

  charge(thread);
  if (event->kind & CALL_EVENTS)
    on_call(thread, event);
  else
    on_return(thread, event);

  if (thread->on) {
    thread->traced_node = tm_traced_node(thread->fiber);
    tracer.idle_since = 0;
  } else if (++tracer.idle_events % EVENTS_PER_IDLE_CHECK == 0) {
    remove_hook_if_idle();
  }
}

static void install_hook(void)
{
  uint64_t start = tm_now();
  tm_vm_add_hook(on_event, CALL_EVENTS | RETURN_EVENTS);
  tracer.install_ns = tm_now() - start;
  tracer.idle_since = 0;
  tracer.installed = true;
  tracer.generation++;
  tm_untracing_note_hook();
}

/* `entry` is the call that switched collection on, or NULL. */
static void ensure_hook(TmRubyThread *thread, const TmEvent *entry)
{
  if (tracer.installed || !thread->on || !tm_recorder.control->trace)
    return;
  install_hook();
  follow_state(thread);
  if (entry) {
    /* The installation is no part of the call's latency. */
    tm_regions_restart_innermost(thread);
    push_call(thread, tm_event_level(entry), callee(entry)->method);
    thread->traced_node = tm_traced_node(thread->fiber);
  }
}

static void follow_label(TmRubyThread *thread)
{
  ensure_hook(thread, NULL);
}

/* A call that began before the session has its time from now on, but is not counted. */
static void meet_call(const TmRunningCall *call)
{
  TmFiber *fiber = call->fiber;
  if (!tm_recorder.control->trace || tm_frame_kind(call->frame) != TM_FRAME_KIND_METHOD ||
      !tm_regions_state(fiber))
    return;
  if (!tracer.installed)
    install_hook();
  if (fiber->tracer_generation != tracer.generation)
    fiber->n_calls = 0;
  fiber->tracer_generation = tracer.generation;
  fiber->base = 0; /* so that the next graft finds the nodes */
  if (fiber->n_calls < fiber->calls_capacity || tm_traced_grow(fiber))
    fiber->calls[fiber->n_calls++] =
        (TmTracedCall){tm_running_call_level(call), tm_method_of_frame(call->frame)->method};
}

static void meet_thread(TmRubyThread *thread)
{
  if (!tm_recorder.control->trace || !thread->on)
    return;
  if (!tracer.installed)
    install_hook();
  tm_traced_graft(thread, thread->fiber, tracer.generation);
  thread->traced_since = tm_trace_ticks();
  thread->traced_node = tm_traced_node(thread->fiber);
}

static void tick(TmWake *wake)
{
  if (tm_paused())
    tracer.paused_until = tm_trace_ticks();
}

static void flush(void)
{
  if (!tm_recorder.control->trace)
    return;
  double nanoseconds_per_tick = tm_trace_tick_ns();
  TM_WRITE(TM_RECORD_COUNTS, 0);
  tm_tree_flush_counts(nanoseconds_per_tick);
  tm_traced_waits_flush();
  for (TmRubyThread *thread = tm_threads; thread; thread = thread->next) {
    TmNodeId node = thread->traced_node;
    if (!node || !tm_thread_is_alive(thread))
      continue;
    tm_tree_flush_nodes();
    tm_traced_waits_write_open(
        thread, node,
        (uint64_t)((double)uncharged_ticks(thread, tm_trace_ticks()) * nanoseconds_per_tick));
  }
}

static void prepare(VALUE native)
{
  tm_traced_waits_prepare();
}

/* Up to Ruby 3.4, freeing a Ractor can cut the hook for a while. */
static void warn_of_gaps(void)
{
  if (ruby_api_version[0] == 3 && tm_recorder.control->trace)
    tm_spool_notice(TM_NOTICE_TRACE_GAPS, 0, ruby_version);
}

static void start_tracing(void)
{
  tm_trace_clock_start();
  tm_watch_report_calls_to(ensure_hook);
  if (tm_vm.has_ractors)
    warn_of_gaps();
  if (!tm_recorder.is_late)
    ensure_hook(tm_threads, NULL);
}

static void stop(void)
{
  remove_hook();
  tm_traced_waits_forget();
}

static void after_fork(void)
{
  tm_threads->traced_node = 0;
  tm_lock();
  tm_traced_waits_forget();
  tm_threads_each_fiber(tm_traced_forget_nodes);
  tm_unlock();
}

/* A suspended fiber is grafted when it is resumed. The current thread gets its node back in
 * follow_state(), so that the time which renumbering takes goes to no method. */
static void renumber(const TmRubyThread *current)
{
  tm_threads_each_fiber(tm_traced_carry_methods);
  for (TmRubyThread *thread = tm_threads; thread; thread = thread->next) {
    thread->traced_node = thread == current ? 0 : tm_tree_carry(thread->traced_node);
    if (tracer.installed && thread->fiber->tracer_generation == tracer.generation)
      tm_traced_graft(thread, thread->fiber, tracer.generation);
  }
}

static void meet_ractor(void)
{
  if (tm_recording())
    warn_of_gaps();
}

const TmSource tm_tracer_source = {
    .prepare = prepare,
    .start = start_tracing,
    .fork = after_fork,
    .flush = flush,
    .renumber = renumber,
    .stop = stop,
    .tick = tick,
    .change_state = change_state,
    .catch_up = catch_up,
    .skip_time = skip_time,
    .follow = follow_state,
    .follow_label = follow_label,
    .meet_call = meet_call,
    .meet_thread = meet_thread,
    .meet_ractor = meet_ractor,
};
