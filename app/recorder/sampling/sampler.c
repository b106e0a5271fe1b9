/* Wall-clock sampling of every thread, with no signal. The ticker makes ticks, and the next thread
 * to run Ruby code charges their time to the stacks that they saw. */
#include "recorder/base/gc-state.h"
#include "recorder/base/gvl-hooks.h"
#include "recorder/base/job-requests.h"
#include "recorder/base/open-requests.h"
#include "recorder/base/recorder.h"
#include "recorder/base/regions.h"
#include "recorder/base/source.h"
#include "recorder/base/stack-walk.h"
#include "recorder/base/states.h"
#include "recorder/base/ticker-scheduling.h"
#include "recorder/sampling/sampled-threads.h"
#include "recorder/sampling/tick-walk.h"

/* Upper bounds on the work, so that being descheduled in it is not taken for its cost. */
enum {
  MAX_FRAME_COST_NS = 300,
  MAX_THREAD_COST_NS = 1000,
};

/* The one that took the GVL last, where Ruby announces that. Ruby's own record of it is wrong from
 * Thread.new until the next switch. */
static TmRubyThread *gvl_holder;

static TmNodeId stall_node;
static uint64_t wake_time; /* as asked of the ticker */

/* From 3.3 Ruby says which thread wakes. Before, a waiting thread is left a request for the job,
 * and has woken once that is gone. */
static bool wakes_are_announced(void)
{
  return rb_postponed_job_preregister != NULL;
}

static bool has_request(const TmRubyThread *thread)
{
  const volatile TmContext *context = thread->context;
  return context->interrupts & ~context->masked_interrupts & TM_INTERRUPT_JOB;
}

static void add_thread(TmRubyThread *thread)
{
  tm_sampled_add(thread);
  if (thread->found_as == TM_FOUND_RUNNING)
    gvl_holder = thread;
}

static void remove_thread(TmRubyThread *thread)
{
  tm_sampled_remove(thread);
  if (gvl_holder == thread)
    gvl_holder = NULL;
}

static void change_state(TmRubyThread *thread, TmThreadState state)
{
  if (!tm_recorder.control->sample)
    return;
  uint64_t sampled = tm_gc_is_running() ? tm_now() : tm_sampled_until();
  tm_waits_note(&tm_sampled(thread)->waits, thread, state, sampled);
  if (state == TM_THREAD_RUNNING)
    tm_sampled_unpark(thread);
}

static void flush(void)
{
  if (!tm_recorder.control->sample)
    return;
  for (TmRubyThread *thread = tm_threads; thread; thread = thread->next) {
    tm_sampled_charge_if_parked(thread);
    tm_runs_flush(&tm_sampled(thread)->runs);
  }
  tm_ticks_flush();
}

/* The flush has left no run pending. */
static void renumber(const TmRubyThread *current)
{
  tm_sampled_renumber();
  tm_preemption_forget();
}

static void note_cost(uint64_t start, uint64_t bound)
{
  uint64_t duration = tm_now() - start;
  tm_ticks_note_cost(duration < bound ? duration : bound);
}

static void unpark_the_woken(void)
{
  uint64_t start = tm_now();
  uint64_t bound = (uint64_t)tm_sampled_count_parked() * MAX_FRAME_COST_NS;
  for (TmRubyThread *thread = tm_threads; thread; thread = thread->next)
    if (tm_sampled_is_parked(thread) && !has_request(thread) &&
        (tm_sampled(thread)->parked_at.nodes[0] || tm_thread_is_alive(thread)))
      tm_sampled_unpark(thread);
  note_cost(start, bound);
}

static void skip_tick(void)
{
  if (tm_ticks_until() > tm_ticks_since())
    for (TmRubyThread *thread = tm_threads; thread; thread = thread->next)
      tm_sampled_charge_if_parked(thread);
  tm_ticks_skip();
  if (!tm_ticks_are_pending())
    tm_runs_forget_stalls_before(tm_ticks_until());
}

static void make_tick(void)
{
  if (tm_paused() || !tm_regions_any_on()) {
    skip_tick();
    return;
  }
  if (wakes_are_announced()) {
    tm_ticks_add(gvl_holder ? gvl_holder->context : NULL, tm_states_holder());
    return;
  }

  if (tm_sampled_count_parked() > 0)
    unpark_the_woken();
  const TmContext *running = tm_vm_running_context();
  const TmRubyThread *thread = tm_sampled_first_active();
  while (thread && thread->context != running)
    thread = tm_sampled(thread)->next_active;
  const TmRubyThread *holder = tm_states_are_announced()                     ? tm_states_holder()
                               : thread && tm_preemption_is_runnable(thread) ? thread
                                                                             : NULL;
  tm_ticks_add(thread ? running : NULL, holder);
  for (thread = tm_sampled_first_active(); thread; thread = tm_sampled(thread)->next_active)
    if (thread->context != running && tm_thread_is_alive(thread))
      tm_job_announce(thread->context);
}

static void on_wake(TmWake *wake)
{
  if (!tm_recorder.control->sample)
    return;
  if (wake->planned >= wake_time && !tm_gc_is_running())
    tm_ticks_note_wake(wake->planned, wake->now);
  if (wake->may_request && tm_ticks_is_due(wake->now)) {
    make_tick();
    tm_ticks_schedule();
  }
  wake_time = tm_ticks_wake_time(tm_gc_is_running());
  wake->next = wake_time < wake->next ? wake_time : wake->next;
}

/* A request reaches only the thread that ran last. If another wakes first, it has to charge the
 * ticks before it leaves the call that it waited in. */
static void on_thread_resumed(uint32_t event, const VALUE *object, void *data)
{
  if (tm_recorder.phase != TM_PHASE_RECORDING)
    return;
  tm_lock();
  TmRubyThread *thread = tm_thread_of_object(*object);
  if (thread) {
    gvl_holder = thread;
    tm_sampled_unpark(thread);
    if (tm_ticks_are_pending()) {
      tm_job_request();
      tm_job_announce(thread->context);
    }
  }
  tm_unlock();
}

static bool may_park(const TmRubyThread *thread)
{
  return wakes_are_announced() || has_request(thread) || !tm_thread_is_alive(thread);
}

/* Returns how often it walked the stack. */
static uint32_t charge_thread(TmRubyThread *thread, TmTicks pending, TmLevel limit, bool has_gvl)
{
  uint32_t walks = 0;
  TmNodeId ran = 0;
  TmPlaces waited = {0};
  for (const TmSamplerTick *tick = pending.ticks; tick < pending.ticks + pending.count; tick++) {
    bool was_running = tick->context == thread->context;
    if (was_running) {
      ran = tm_walk_stack_at_tick(thread, tick, limit);
      walks++;
    } else if (!waited.count) {
      TmNodeId node = tm_walk_collected_stack(thread, limit);
      waited = has_gvl ? (TmPlaces){1, {node}} : tm_preemption_places_of_wait(thread, node);
      walks++;
    }
    tm_lock();
    TmNodeId seen = was_running ? ran : waited.nodes[0];
    tm_sampled(thread)->runs.tag = seen ? tm_requests_tag(thread) : 0;
    tm_sampled_charge(thread, seen, tick->holder == thread, tick->start, tick->end);
    tm_unlock();
  }

  if (has_gvl && ran && !rb_thread_alone()) {
    tm_preemption_learn(tm_walk_collected_stack(thread, limit), ran);
    walks++;
  }
  if (!has_gvl && waited.count && may_park(thread)) {
    tm_lock();
    tm_sampled_park(thread, &waited);
    tm_unlock();
  }
  return walks;
}

/* The job often starts before the ticker has finished its tick, which is not worth a sleep. */
static void lock_after_tick(void)
{
  enum {
    SPIN_NS = 5000
  };
  for (uint64_t start = tm_now(); pthread_mutex_trylock(&tm_recorder.lock) != 0;) {
    if (tm_now() - start > SPIN_NS) {
      tm_lock();
      return;
    }
  }
}

/* Goes through the active threads from `first` on. `limit` is for the current one. */
static void charge_active(TmRubyThread *first, bool others_only, TmTicks ticks, TmLevel limit)
{
  uint64_t start = tm_now();
  uint64_t bound = 0;
  VALUE current = rb_thread_current();
  for (TmRubyThread *thread = first, *next; thread; thread = next) {
    next = tm_sampled(thread)->next_active;
    bool has_gvl = thread->object == current;
    if (!has_gvl || !others_only)
      bound += charge_thread(thread, ticks, has_gvl ? limit : 0, has_gvl) *
               (MAX_THREAD_COST_NS + tm_thread_depth(thread) * MAX_FRAME_COST_NS);
  }
  tm_lock();
  note_cost(start, bound);
  if (!others_only)
    tm_runs_forget_stalls_before(ticks.ticks[ticks.count - 1].end);
  tm_unlock();
}

static void catch_up(TmRubyThread *current, TmLevel limit)
{
  if (!tm_ticks_are_pending())
    return;
  tm_scheduling_note_program();
  lock_after_tick();
  TmTicks pending = tm_ticks_take();
  TmRubyThread *first = tm_sampled_first_active();
  tm_unlock();
  if (pending.count > 0)
    charge_active(first, false, pending, limit);
}

static void job(void)
{
  catch_up(NULL, 0);
}

/* A stall is timed exactly, and charged to a frame beneath the code that it stopped. */
static void begin_stall(const TmLiveStall *stall)
{
  if (!stall->thread || !tm_recorder.control->sample)
    return;
  tm_lock();
  tm_ticks_begin_stall(stall->start);
  tm_unlock();
  TmNodeId node = tm_paused() ? 0 : tm_walk_collected_stack(stall->thread, 0);
  stall_node = tm_tree_child(node, tm_method_of_gc());
}

/* Left to the next tick, a long stall would go to whatever the other threads do after it. */
static void charge_bystanders(uint64_t end)
{
  tm_lock();
  if (!wakes_are_announced() && tm_sampled_count_parked() > 0)
    unpark_the_woken();
  tm_sampled_note_long_stall(end);
  TmSamplerTick stall = {.start = tm_ticks_since(), .end = end};
  TmRubyThread *first = tm_sampled_first_active();
  tm_unlock();
  charge_active(first, true, (TmTicks){&stall, 1}, 0);
}

static void end_stall(const TmLiveStall *stall)
{
  if (!stall->thread || !tm_recorder.control->sample)
    return;
  tm_lock();
  tm_sampled(stall->thread)->runs.tag = stall_node ? tm_requests_tag(stall->thread) : 0;
  tm_runs_add_stall(&tm_sampled(stall->thread)->runs, stall_node, stall->start, stall->end);
  tm_ticks_end_stall(stall->end);
  tm_unlock();
  if (stall->end - stall->start >= tm_recorder.control->interval && !tm_paused())
    charge_bystanders(stall->end);
}

/* As a stall that has no node. */
static void skip_time(TmRubyThread *thread, uint64_t start, uint64_t end)
{
  if (!tm_recorder.control->sample)
    return;
  tm_ticks_begin_stall(start);
  tm_runs_add_stall(&tm_sampled(thread)->runs, 0, start, end);
  tm_ticks_end_stall(end);
}

static void prepare(VALUE native)
{
  tm_sampled_prepare();
}

static void reset(void)
{
  tm_sampled_forget();
  wake_time = 0;
  tm_ticks_reset();
  tm_preemption_forget();
  tm_runs_forget_stalls_before(UINT64_MAX);
  for (TmRubyThread *thread = tm_threads; thread; thread = thread->next)
    add_thread(thread);
}

static void start_sampling(void)
{
  reset();
  if (!tm_recorder.control->sample)
    return;
  tm_sampled_note_found_waits();
  if (wakes_are_announced())
    tm_gvl_hooks_add(on_thread_resumed, RUBY_THREAD_EVENT_RESUMED);
}

const TmSource tm_sampler_source = {
    .probe = tm_preemption_init,
    .prepare = prepare,
    .start = start_sampling,
    .fork = reset,
    .flush = flush,
    .renumber = renumber,
    .tick = on_wake,
    .job = job,
    .add_thread = add_thread,
    .remove_thread = remove_thread,
    .change_state = change_state,
    .wake_thread = tm_sampled_unpark,
    .catch_up = catch_up,
    .skip_time = skip_time,
    .begin_stall = begin_stall,
    .end_stall = end_stall,
};
