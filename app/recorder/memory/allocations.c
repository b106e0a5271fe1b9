/* Objects allocated per method: all of them when tracing, a random share when sampling. The same
 * hook serves the sampled objects, since each hook costs as much again. */
#include "recorder/base/open-requests.h"
#include "recorder/base/random.h"
#include "recorder/base/recorder.h"
#include "recorder/base/source.h"
#include "recorder/base/spare-stack.h"
#include "recorder/base/spool-writer.h"
#include "recorder/base/stack-walk.h"
#include "recorder/objects/objects.h"

/* Each object is sampled with one chance in this many, whatever became of those before it. So no
 * loop falls in step with the samples, and their error is that of a count. */
enum {
  MEAN_STRIDE = 256
};

#define CACHE_LINE ((VALUE)64)

static uint32_t countdown;
static bool is_suspended, samples_methods;
static TmRandom chance;

/* Draws a byte for each object, up to the first zero. */
static uint32_t next_stride(void)
{
  const uint64_t ones = UINT64_MAX / 255;
  for (uint32_t stride = 1;; stride += 8) {
    uint64_t bytes = tm_random_next(&chance);
    uint64_t zeros = (bytes - ones) & ~bytes & ones << 7;
    if (zeros)
      return stride + (uint32_t)__builtin_ctzll(zeros) / 8;
  }
}

/* A forked child must not repeat its siblings' choice of objects. */
static void reseed(void)
{
  chance = tm_random_new();
  countdown = next_stride();
}

static TmRubyThread *allocating_thread(const TmEvent *event)
{
  TmRubyThread *thread = tm_recording() && !tm_paused() ? tm_thread_of(event) : NULL;
  return thread && !thread->own_code ? thread : NULL;
}

static void count_object(VALUE data, const TmEvent *event)
{
  const TmRubyThread *thread = allocating_thread(event);
  if (thread)
    tm_nodes[thread->traced_node].counts.objects++;
}

static void take_sample(void *event)
{
  countdown = next_stride();
  TmRubyThread *thread = allocating_thread(event);
  TmNodeId node = thread ? tm_walk_collected_stack(thread, 0) : 0;
  if (!node)
    return;
  tm_lock();
  tm_tree_flush_nodes();
  TM_WRITE(TM_RECORD_ALLOCATION, node, tm_now(), MEAN_STRIDE, tm_requests_tag(thread));
  tm_unlock();
}

/* Ruby hands out a page's free slots from the top down, and waits for each to come from memory.
 * Fetching them early wins back some of what the hook costs. */
static void prefetch_next_slots(VALUE object)
{
  __builtin_prefetch((const void *)(object - 2 * CACHE_LINE), 1);
  __builtin_prefetch((const void *)(object - 3 * CACHE_LINE), 1);
  __builtin_prefetch((const void *)(object - 4 * CACHE_LINE), 1);
}

static void sample_object(VALUE data, const TmEvent *event)
{
  prefetch_next_slots(event->data);
  /* Ruby spins for ever if the machine stack overflows as it announces an object. */
  if (ruby_stack_check()) {
    tm_vm_remove_hook(sample_object);
    is_suspended = true;
    return;
  }
  if (samples_methods && --countdown == 0)
    tm_on_spare_stack(take_sample, (void *)event);
  if (tm_objects_are_sampled())
    tm_objects_see(event);
}

static void resume(void)
{
  if (!is_suspended || ruby_stack_check())
    return;
  is_suspended = false;
  tm_vm_add_hook(sample_object, RUBY_EVENT_NEWOBJ);
}

static void start(void)
{
  const TmControl *control = tm_recorder.control;
  if (tm_vm.has_ractors)
    return;
  reseed();
  samples_methods = control->allocations && control->sample && !control->trace;
  if (control->allocations && control->trace)
    tm_vm_add_hook(count_object, RUBY_EVENT_NEWOBJ);
  if (samples_methods || tm_objects_are_sampled())
    tm_vm_add_hook(sample_object, RUBY_EVENT_NEWOBJ);
}

static void stop(void)
{
  is_suspended = false;
  tm_vm_remove_hook(count_object);
  tm_vm_remove_hook(sample_object);
}

const TmSource tm_allocations_source = {
    .start = start,
    .fork = reseed,
    .stop = stop,
    .job = resume,
    .meet_ractor = stop, /* an allocation hook crashes several Rubies as one starts */
};
