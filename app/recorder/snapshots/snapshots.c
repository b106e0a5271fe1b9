/* Takes heap snapshots: when the launcher asks and, with --heap, on a schedule and at the end. All
 * of the state here needs the lock, which is held through the fork. */
#include "format/filters.h"
#include "recorder/base/descriptors.h"
#include "recorder/base/job-requests.h"
#include "recorder/base/recorder.h"
#include "recorder/base/source.h"
#include "recorder/base/spool-writer.h"
#include "recorder/memory/probes.h"
#include "recorder/objects/followed.h"
#include "recorder/snapshots/heap-walk.h"
#include "recorder/snapshots/idle.h"
#include "recorder/snapshots/schedule.h"
#include "recorder/snapshots/spare-memory.h"
#include "recorder/snapshots/unseen-fork.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
  LOOK_PERIOD_NS = 15000000,
  JOB_PATIENCE_NS = 50000000,    /* then the program may be idle */
  USER_PATIENCE_NS = 1000000000, /* then the user is told of the wait */
  END_PATIENCE_NS = 2000000000,

  LEAST_SPARE_BYTES = 16 << 20,
  USUAL_OBJECT_BYTES = 100,
};

typedef struct {
  TmHeapOccasion occasion;
  const TmStandIn *idle_thread; /* NULL on a Ruby thread, which alone knows the rest */
  uint64_t stopped_at;
  size_t live_slots;
} Attempt;

static VALUE live_slots_key;
static atomic_bool is_job_wanted;

static struct {
  TmSchedule schedule;
  unsigned char n_answered;
  bool has_ended; /* the last one is taken, or given up */
  bool has_told_of_wait;
  uint64_t wanted_since;  /* 0 while none is wanted */
  uint64_t stopped_since; /* 0 while the launcher records */
  uint64_t next_look;
  uint64_t refusals[TM_N_NOTICES];
} state;

static bool may_take(void)
{
  return !state.has_ended && tm_recorder.phase == TM_PHASE_RECORDING;
}

static bool wants_last(uint64_t now)
{
  const TmControl *control = tm_recorder.control;
  return control->n_snapshot_requests != state.n_answered ||
         (control->heap && !tm_paused() && tm_schedule_wants_last(&state.schedule, control, now));
}

static TmHeapOccasion find_occasion(uint64_t now)
{
  const TmControl *control = tm_recorder.control;
  if (!may_take())
    return TM_OCCASION_NONE;
  if (control->stopped)
    return wants_last(now) ? TM_OCCASION_AT_END : TM_OCCASION_NONE;
  if (!tm_heap_turn_is_free(control->snapshot_turn, now))
    return TM_OCCASION_NONE;
  if (control->n_snapshot_requests != state.n_answered)
    return TM_OCCASION_ASKED_FOR;
  return control->heap && !tm_paused() && tm_schedule_is_due(&state.schedule, control, now)
             ? TM_OCCASION_AUTOMATIC
             : TM_OCCASION_NONE;
}

static void tell_of_wait(bool is_waiting)
{
  if (is_waiting != state.has_told_of_wait)
    TM_WRITE(TM_RECORD_NOTICE, TM_NOTICE_SNAPSHOT_WAITS, is_waiting);
  state.has_told_of_wait = is_waiting;
}

/* The occasion has had its snapshot, or its refusal. */
static void settle(TmHeapOccasion occasion, unsigned char n_requests, uint64_t time)
{
  if (occasion != TM_OCCASION_ASKED_FOR)
    tm_schedule_advance(&state.schedule, tm_recorder.control, time);
  if (occasion != TM_OCCASION_AUTOMATIC)
    state.n_answered = n_requests;
  state.has_ended = occasion == TM_OCCASION_AT_END;
  state.wanted_since = 0;
  tell_of_wait(false);
}

static void refuse(TmNotice notice, const char *text)
{
  tm_spool_write(TM_RECORD_NOTICE, TM_NUMBERS(notice, ++state.refusals[notice]), text, NULL);
}

/* The walk needs room of its own, and Linux copies each page that the program writes meanwhile. */
static uint64_t room_needed(size_t live_slots)
{
  char text[128], *resident_pages = text;
  if (!tm_read_small_file("/proc/self/statm", text, sizeof text))
    text[0] = '\0';
  strtoull(text, &resident_pages, 10);
  uint64_t resident = strtoull(resident_pages, NULL, 10) * (uint64_t)getpagesize();
  uint64_t walk =
      tm_heap_walk_scratch_size(live_slots ? live_slots : resident / USUAL_OBJECT_BYTES);
  return walk + resident / 4 + LEAST_SPARE_BYTES;
}

/* 0 if there is none. A filter that the launcher lacks is one that it could not try. */
static TmNotice find_danger(uint64_t room)
{
  const TmControl *control = tm_recorder.control;
  if (tm_vm.has_ractors)
    return TM_NOTICE_SNAPSHOT_RACTORS;
  if (!control->may_fork || tm_count_system_call_filters() > control->n_filters)
    return TM_NOTICE_SNAPSHOT_SANDBOX;
  return tm_spare_memory("") >= room ? 0 : TM_NOTICE_SNAPSHOT_MEMORY;
}

static void take(const Attempt *attempt)
{
  TmControl *control = tm_recorder.control;
  unsigned char n_requests = control->n_snapshot_requests;
  uint64_t time = tm_now();
  bool is_last = attempt->occasion == TM_OCCASION_AT_END;
  if (!is_last && !tm_heap_turn_take(control, time, time))
    return;
  uint64_t room = room_needed(attempt->live_slots);
  TmNotice danger = find_danger(room);
  int code = danger ? 0 : tm_unseen_fork(time, attempt->idle_thread, is_last, room);
  if (!danger && !code)
    tm_probes_note_child(time, is_last);
  if (danger || code) {
    tm_heap_turn_end(control, time);
    refuse(danger ? danger : TM_NOTICE_SNAPSHOT_FAILED, code ? strerror(code) : NULL);
  } else if (attempt->idle_thread && !tm_idle_has_been_still()) {
    /* A thread woke during the fork. Without a record, what the child writes is passed over. */
    return;
  } else {
    uint64_t pause = attempt->idle_thread ? 0 : tm_now() - attempt->stopped_at;
    TM_WRITE(TM_RECORD_HEAP_SNAPSHOT, time, attempt->occasion, pause);
  }
  settle(attempt->occasion, n_requests, time);
}

static void take_on_ruby_thread(TmHeapOccasion occasion)
{
  TmRubyThread *thread = occasion == TM_OCCASION_NONE ? NULL : tm_thread_current();
  if (!thread)
    return;
  int saved = errno;
  TM_TELL_SOURCES(catch_up, thread, 0);
  Attempt attempt = {occasion, NULL, tm_now(), rb_gc_stat(live_slots_key)};
  tm_followed_measure_all();
  tm_lock();
  if (may_take()) {
    take(&attempt);
    TM_TELL_SOURCES(skip_time, thread, attempt.stopped_at, tm_now());
  }
  tm_unlock();
  errno = saved;
}

static void job(void)
{
  if (!is_job_wanted || !atomic_exchange(&is_job_wanted, false) || ruby_stack_check())
    return;
  tm_lock();
  TmHeapOccasion occasion = find_occasion(tm_now());
  tm_unlock();
  take_on_ruby_thread(occasion);
}

static void take_last_look(void)
{
  tm_lock();
  bool is_wanted = may_take() && wants_last(tm_now());
  tm_unlock();
  take_on_ruby_thread(is_wanted ? TM_OCCASION_AT_END : TM_OCCASION_NONE);
  tm_lock();
  state.has_ended = true;
  tm_unlock();
  tm_unseen_wait();
}

/* An automatic one can wait: an idle program's heap does not change. */
static void pursue(TmHeapOccasion occasion, TmWake *wake)
{
  uint64_t now = wake->now;
  is_job_wanted = true;
  tm_job_request();
  if (occasion == TM_OCCASION_AUTOMATIC)
    return;
  state.wanted_since = state.wanted_since ? state.wanted_since : now;
  uint64_t waited = now - state.wanted_since;
  tell_of_wait(waited > USER_PATIENCE_NS);
  wake->wakes_program = true;
  TmStandIn thread;
  if (waited > JOB_PATIENCE_NS && tm_idle_has_been_still() && tm_idle_find_stand_in(&thread))
    take(&(Attempt){occasion, &thread});
}

static void tick(TmWake *wake)
{
  TmHeapOccasion occasion = find_occasion(wake->now);
  if (occasion == TM_OCCASION_AT_END) {
    state.stopped_since = state.stopped_since ? state.stopped_since : wake->now;
    if (wake->now - state.stopped_since > END_PATIENCE_NS) {
      refuse(TM_NOTICE_SNAPSHOT_MISSED, NULL);
      settle(occasion, state.n_answered, wake->now);
      return;
    }
  }
  /* The launcher may stop between here and the ticker's own look. */
  wake->puts_off_end |= may_take() && wants_last(wake->now);
  if (wake->now < state.next_look || !wake->may_request)
    return;
  state.next_look = wake->now + LOOK_PERIOD_NS;
  tm_unseen_reap();
  /* Process.spawn runs no fork handler. */
  if (tm_recorder.control->heap)
    tm_unseen_note_reaper();
  if (occasion != TM_OCCASION_NONE)
    pursue(occasion, wake);
}

static void begin_life(bool is_forked)
{
  tm_idle_note_main_thread();
  tm_lock();
  if (is_forked)
    tm_unseen_forget();
  memset(&state, 0, sizeof state);
  state.n_answered = tm_recorder.control->n_snapshot_requests;
  tm_schedule_start(&state.schedule, tm_now(), is_forked);
  tm_unlock();
}

static void before_fork(void)
{
  if (tm_recorder.phase == TM_PHASE_RECORDING || tm_recorder.phase == TM_PHASE_FORKED)
    tm_unseen_note_reaper();
}

static void prepare(VALUE native)
{
  live_slots_key = tm_symbol("heap_live_slots");
  pthread_atfork(before_fork, NULL, NULL);
}

static void start(void)
{
  begin_life(false);
}

static void after_fork(void)
{
  begin_life(true);
}

const TmSource tm_snapshots_source = {
    .prepare = prepare,
    .start = start,
    .fork = after_fork,
    .last_look = take_last_look,
    .tick = tick,
    .job = job,
};
