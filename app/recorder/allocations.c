#include "recorder/allocations.h"

#include "recorder/recorder.h"
#include "recorder/spool-writer.h"
#include "recorder/stack-walk.h"

/* Objects per sample, on average. The stride varies so as not to fall in step with a loop. */
enum {
  MEAN_STRIDE = 256
};

static uint32_t countdown = MEAN_STRIDE;
static uint64_t random_state = 1;

static uint32_t next_stride(void)
{
  random_state = random_state * 6364136223846793005U + 1442695040888963407U;
  return 1 + (uint32_t)(random_state >> 33) % (2 * MEAN_STRIDE - 1);
}

static TmThread *allocating_thread(const TmEvent *event)
{
  TmThread *thread = tm_recording() && !tm_paused() ? tm_thread_of(event) : NULL;
  return thread && !thread->own_code ? thread : NULL;
}

static void count_object(VALUE data, const TmEvent *event)
{
  const TmThread *thread = allocating_thread(event);
  if (thread)
    tm_nodes[thread->traced_node].counts.objects++;
}

static void sample_object(VALUE data, const TmEvent *event)
{
  if (--countdown > 0)
    return;
  countdown = next_stride();
  TmThread *thread = allocating_thread(event);
  TmNodeId node = thread ? tm_walk_collected_stack(thread, 0) : 0;
  if (!node)
    return;
  tm_lock();
  tm_tree_flush_nodes();
  TM_WRITE(TM_RECORD_ALLOCATION, node, tm_now(), MEAN_STRIDE);
  tm_unlock();
}

void tm_allocations_start(void)
{
  const TmControl *control = tm_recorder.control;
  if (control->allocations && (control->trace || control->sample))
    tm_vm_add_hook(control->trace ? count_object : sample_object, RUBY_EVENT_NEWOBJ);
}

void tm_allocations_stop(void)
{
  rb_remove_event_hook(count_object);
  rb_remove_event_hook(sample_object);
}
