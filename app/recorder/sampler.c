#include "recorder/sampler.h"

#include "recorder/recorder.h"
#include "recorder/regions.h"
#include "recorder/spool-writer.h"
#include "recorder/stack-walk.h"

/* Sampling may take at most one part in this many of the run, however many or deep the stacks. */
enum {
  COST_RATIO = 20
};

static atomic_bool due;
static _Atomic uint64_t idle_until; /* time before this belongs to no sample */
static _Atomic uint64_t rest_until;
static TmNodeId stall_node;

bool tm_sampler_is_due(void)
{
  return atomic_load_explicit(&due, memory_order_relaxed);
}

bool tm_sampler_tick(void)
{
  uint64_t now = tm_now();
  if (tm_paused() || (!due && !tm_regions_any_on())) {
    idle_until = now;
    due = false;
  } else if (now >= rest_until) {
    due = true;
  }
  return due;
}

void tm_sampler_flush_thread(TmThread *thread)
{
  TmRun *run = &thread->run;
  if (run->node && run->end > run->start) {
    tm_tree_flush_nodes();
    TM_WRITE(TM_RECORD_SAMPLE, run->node, run->start, run->end - run->start);
  }
  *run = (TmRun){0};
}

void tm_sampler_flush(void)
{
  for (TmThread *thread = tm_threads; thread; thread = thread->next)
    tm_sampler_flush_thread(thread);
}

static uint64_t unsampled_since(const TmThread *thread)
{
  uint64_t idle = idle_until;
  return thread->sampled_until > idle ? thread->sampled_until : idle;
}

static void charge(TmThread *thread, TmNodeId node, uint64_t start, uint64_t end)
{
  if (end <= start)
    return;
  thread->sampled_until = end;
  tm_lock();
  if (node != thread->run.node || start != thread->run.end) {
    tm_sampler_flush_thread(thread);
    thread->run = (TmRun){.node = node, .start = start};
  }
  thread->run.end = end;
  tm_unlock();
}

void tm_sampler_catch_up(const TmThread *entering, TmLevel level)
{
  if (!tm_sampler_is_due())
    return;

  uint64_t now = tm_now();
  for (TmThread *thread = tm_threads; thread; thread = thread->next)
    charge(thread, tm_walk_collected_stack(thread, thread == entering ? level : 0),
           unsampled_since(thread), now);

  /* Being descheduled here says nothing about the cost of the next sample. */
  uint64_t rest = (tm_now() - now) * COST_RATIO;
  uint64_t longest_rest = tm_recorder.control->interval * COST_RATIO;
  rest_until = now + (rest < longest_rest ? rest : longest_rest);
  due = false;
}

void tm_sampler_begin_stall(TmThread *thread)
{
  TmNodeId node = tm_paused() ? 0 : tm_walk_collected_stack(thread, 0);
  stall_node = tm_tree_child(node, tm_method_of_gc());
}

/* The stall goes first in the time not yet sampled, so that a thread's samples never overlap. */
void tm_sampler_end_stall(TmThread *thread, uint64_t duration)
{
  uint64_t start = unsampled_since(thread);
  charge(thread, stall_node, start, start + duration);
}
