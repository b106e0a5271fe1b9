/* Times the batches of finalizers that Ruby runs after a sweep. It announces none, but runs each
 * batch as a postponed job, so a job of ours goes on either side of it. */
#include "recorder/base/recorder.h"
#include "recorder/base/source.h"
#include "recorder/base/spool-writer.h"

enum {
  /* Closing a file or freeing a C structure makes a batch too, and would swell the session. */
  MIN_BATCH_NS = 50000,
};

static VALUE final_slots_key;
static unsigned job_handle = UINT32_MAX;

static struct {
  const TmRubyThread *thread; /* NULL between batches */
  uint64_t start, cpu_start;
  size_t waiting;
} batch;

static void open_batch(void *unused)
{
  if (batch.thread || !tm_recording() || !(batch.waiting = rb_gc_stat(final_slots_key)))
    return;
  batch.thread = tm_thread_current();
  batch.cpu_start = tm_clock_ns(CLOCK_THREAD_CPUTIME_ID);
  batch.start = tm_now();
}

/* A finalizer may let another thread run, which then finds this job first. The batch is lost. */
static void close_batch(void *unused)
{
  const TmRubyThread *thread = batch.thread;
  if (!thread)
    return;
  batch.thread = NULL;
  uint64_t duration = tm_now() - batch.start;
  size_t waiting = rb_gc_stat(final_slots_key);
  if (duration < MIN_BATCH_NS || waiting >= batch.waiting || !tm_recording() ||
      thread != tm_thread_current())
    return;
  uint64_t cpu = tm_clock_ns(CLOCK_THREAD_CPUTIME_ID) - batch.cpu_start;
  tm_lock();
  TM_WRITE(TM_RECORD_FINALIZERS, thread->number, batch.start, duration, cpu,
           batch.waiting - waiting);
  tm_unlock();
}

/* From 3.3, jobs run from the last registered to the first, which is Ruby's own, and one that is
 * asked for meanwhile runs straight after them. */
static void open_or_close_batch(void *unused)
{
  if (batch.thread) {
    close_batch(NULL);
    return;
  }
  open_batch(NULL);
  if (batch.thread)
    rb_postponed_job_trigger(job_handle);
}

static void prepare(VALUE native)
{
  final_slots_key = tm_symbol("heap_final_slots");
  rb_gc_stat(final_slots_key);
  if (rb_postponed_job_preregister)
    job_handle = rb_postponed_job_preregister(0, open_or_close_batch, NULL);
}

/* Before 3.3 the job that was asked for last runs first, and Ruby asks for its own as it sweeps. */
static void begin_stall(const TmLiveStall *stall)
{
  if (stall->thread && !rb_postponed_job_preregister && tm_recorder.control->gc_data)
    rb_postponed_job_register_one(0, close_batch, NULL);
}

static void end_stall(const TmLiveStall *stall)
{
  if (!stall->thread || !tm_recorder.control->gc_data || rb_gc_stat(final_slots_key) == 0)
    return;
  if (!rb_postponed_job_preregister)
    rb_postponed_job_register_one(0, open_batch, NULL);
  else if (job_handle != UINT32_MAX)
    rb_postponed_job_trigger(job_handle);
}

static void forget_batch(void)
{
  batch.thread = NULL;
}

const TmSource tm_finalizers_source = {
    .prepare = prepare,
    .fork = forget_batch,
    .stop = forget_batch,
    .begin_stall = begin_stall,
    .end_stall = end_stall,
};
