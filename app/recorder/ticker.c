#include "recorder/ticker.h"

#include "recorder/base/descriptors.h"
#include "recorder/base/gc-state.h"
#include "recorder/base/source.h"
#include "recorder/base/ticker-scheduling.h"
#include "recorder/lifecycle.h"
#include "recorder/warden.h"

enum {
  CONTROL_PERIOD_NS = 20000000,
  FLUSH_PERIOD_NS = 400000000,
};

static bool is_there;

static void sleep_until(uint64_t time)
{
  uint64_t ns = time + tm_recorder.control->origin;
  struct timespec until = {(time_t)(ns / 1000000000), (long)(ns % 1000000000)};
  clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
}

static void *run(void *unused)
{
  tm_descriptors_go_private();
  const TmControl *control = tm_recorder.control;
  if (control->may_schedule)
    tm_scheduling_start();
  uint64_t next_flush = tm_now() + FLUSH_PERIOD_NS;
  unsigned n_answered = control->n_flush_requests;
  bool is_hurried = control->sample && control->interval < CONTROL_PERIOD_NS;
  uint64_t planned = tm_now() + (is_hurried ? control->interval : CONTROL_PERIOD_NS);

  for (bool recording = true; recording;) {
    sleep_until(planned);
    tm_lock();
    uint64_t now = tm_now();
    bool may_request = tm_recorder.phase == TM_PHASE_RECORDING && !tm_gc_is_running() &&
                       !tm_recorder_is_concluding();
    TmWake wake = {planned, now, may_request, .next = now + CONTROL_PERIOD_NS};
    TM_TELL_SOURCES(tick, &wake);
    planned = wake.next;
    unsigned n_requests = control->n_flush_requests;
    if ((now >= next_flush || n_requests != n_answered) &&
        tm_recorder.phase == TM_PHASE_RECORDING) {
      next_flush = now + FLUSH_PERIOD_NS;
      n_answered = n_requests;
      tm_recorder_flush();
    }
    if (wake.wakes_program)
      tm_warden_ring();
    if (may_request)
      tm_recorder_end_if_asked(wake.puts_off_end);
    is_there = recording = tm_recorder.phase == TM_PHASE_RECORDING;
    if (!recording)
      tm_warden_insist();
    tm_unlock();
    if (recording)
      TM_TELL_SOURCES(work_slowly, &wake);
    tm_scheduling_keep_apart();
  }
  return NULL;
}

bool tm_ticker_start(void)
{
  tm_lock();
  bool started = is_there = tm_start_own_thread(run, NULL);
  tm_unlock();
  return started;
}

bool tm_ticker_is_there(void)
{
  tm_lock();
  bool answer = is_there;
  tm_unlock();
  return answer;
}

void tm_ticker_after_fork(void)
{
  is_there = false;
}
