#include "recorder/ticker.h"

#include "recorder/descriptors.h"
#include "recorder/gc-events.h"
#include "recorder/job-requests.h"
#include "recorder/ractors.h"
#include "recorder/recorder.h"
#include "recorder/resident.h"
#include "recorder/sampler.h"
#include "recorder/ticker-scheduling.h"
#include "recorder/ticks.h"
#include "recorder/tracer.h"

#include <signal.h>

enum {
  CONTROL_PERIOD_NS = 20000000,
  FLUSH_PERIOD_NS = 400000000,
  STACK_SIZE = 256 << 10,
};

static bool has_job;

void tm_ticker_init(void)
{
  has_job = tm_jobs_init();
}

static void sleep_until(uint64_t time)
{
  uint64_t ns = time + tm_recorder.control->origin;
  struct timespec until = {(time_t)(ns / 1000000000), (long)(ns % 1000000000)};
  clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
}

static uint64_t earlier(uint64_t a, uint64_t b)
{
  return a < b ? a : b;
}

static void *run(void *unused)
{
  tm_descriptors_go_private();
  const TmControl *control = tm_recorder.control;
  if (control->may_schedule)
    tm_scheduling_start();
  uint64_t next_flush = tm_now() + FLUSH_PERIOD_NS;
  uint64_t next_sample = control->sample ? tm_now() + control->interval : UINT64_MAX;

  for (bool recording = true; recording;) {
    uint64_t planned = earlier(next_sample, tm_now() + CONTROL_PERIOD_NS);
    sleep_until(planned);
    tm_lock();
    uint64_t now = tm_now();
    if (planned == next_sample && !tm_gc_is_running())
      tm_ticks_note_wake(planned, now);
    /* A request touches the running fiber, which a collection could be freeing. */
    bool may_request = tm_recorder.phase == TM_PHASE_RECORDING && !tm_gc_is_running();
    if (control->sample && may_request && tm_ticks_is_due(now)) {
      tm_sampler_tick();
      tm_ticks_schedule();
    }
    if (control->sample)
      next_sample = tm_ticks_wake_time(tm_gc_is_running());
    if (tm_recorder.phase == TM_PHASE_RECORDING && tm_ractors_may_have_cut_hooks())
      tm_job_request();
    if (tm_resident_tick(now) && may_request)
      tm_job_request();
    tm_tracer_tick();
    if (now >= next_flush && tm_recorder.phase == TM_PHASE_RECORDING) {
      next_flush = now + FLUSH_PERIOD_NS;
      tm_recorder_flush();
    }
    if (may_request)
      tm_recorder_end_if_asked();
    recording = tm_recorder.phase == TM_PHASE_RECORDING;
    tm_unlock();
    tm_scheduling_keep_apart();
  }
  return NULL;
}

bool tm_ticker_start(void)
{
  if (!has_job)
    return false;
  tm_resident_begin();
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_attr_setstacksize(&attributes, STACK_SIZE);

  /* The program's signals must never be delivered here. */
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  pthread_t thread;
  bool started = pthread_create(&thread, &attributes, run, NULL) == 0;
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  pthread_attr_destroy(&attributes);
  return started;
}
