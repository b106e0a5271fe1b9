#include "recorder/base/gvl-watch.h"

#include "recorder/base/job-requests.h"
#include "recorder/base/recorder.h"
#include "recorder/base/source.h"

enum {
  TAG_THROW = 7
};

/* As Ruby answers. */
typedef enum {
  QUEUE_IS_FULL,
  QUEUED,
  WAS_QUEUED,
} Queuing;

static TmHandOver *listener;
static bool is_watching, has_missed;

/* MJIT has a second queue, which Ruby would retry for ever if it never got that far. */
static bool is_possible(void)
{
  return &ruby_current_vm_ptr && tm_job_own_context() && !(&mjit_call_p && mjit_call_p) &&
         !tm_vm.has_ractors && !ruby_stack_check();
}

static void job(void *unused);

/* Ruby's call also tells the current thread, which would then run nothing else. */
static Queuing queue_quietly(void)
{
  uint32_t *interrupts = (uint32_t *)&tm_job_own_context()->interrupts;
  tm_lock();
  uint32_t before = __atomic_load_n(interrupts, __ATOMIC_SEQ_CST);
  Queuing result = (Queuing)rb_postponed_job_register_one(0, job, NULL);
  if (result == QUEUED && !(before & TM_INTERRUPT_JOB))
    __atomic_fetch_and(interrupts, ~(uint32_t)TM_INTERRUPT_JOB, __ATOMIC_SEQ_CST);
  tm_jobs_bypass_queue(result != QUEUE_IS_FULL);
  tm_unlock();
  return result;
}

/* Ruby runs jobs, the latest first, until none is left or one throws. So this one first runs any
 * that lie beneath it, and at last throws to stay in the queue. Ruby catches that at once. */
static void job(void *unused)
{
  if (listener && tm_recording() && is_possible()) {
    listener(tm_thread_current());
    rb_postponed_job_flush(ruby_current_vm_ptr);
    if (queue_quietly() != QUEUE_IS_FULL) {
      tm_job_run_if_requested();
      rb_jump_tag(TAG_THROW);
    }
  }
  tm_lock();
  tm_jobs_bypass_queue(false);
  tm_unlock();
  is_watching = false;
  has_missed = listener != NULL;
  tm_job_run_if_requested();
}

void tm_gvl_watch_follow(const TmRubyThread *giver, TmRubyThread *taker)
{
  tm_lock();
  if (taker)
    TM_TELL_SOURCES(wake_thread, taker);
  if (giver && giver->context)
    tm_job_announce(giver->context);
  tm_unlock();
}

bool tm_gvl_watch_keep(TmHandOver *hand_over)
{
  bool was_whole = !has_missed;
  has_missed = false;
  if (!is_watching && !tm_threads->next)
    return was_whole;
  listener = hand_over;
  Queuing result = is_possible() ? queue_quietly() : QUEUE_IS_FULL;
  if (result == WAS_QUEUED && is_watching)
    return was_whole;

  /* Any thread may have used up its request while the job was not there. */
  was_whole &= !is_watching;
  is_watching = result != QUEUE_IS_FULL;
  has_missed = !is_watching;
  const TmRubyThread *current = tm_thread_current();
  for (TmRubyThread *thread = tm_threads; is_watching && thread; thread = thread->next)
    if (thread != current)
      tm_gvl_watch_follow(thread, thread);
  return was_whole;
}

void tm_gvl_watch_stop(void)
{
  tm_lock();
  tm_jobs_bypass_queue(false);
  tm_unlock();
  listener = NULL;
  is_watching = has_missed = false;
}
