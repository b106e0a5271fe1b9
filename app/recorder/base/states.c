#include "recorder/base/states.h"

#include "format/linux.h"
#include "recorder/base/cpu-meter.h"
#include "recorder/base/recorder.h"
#include "recorder/base/source.h"
#include "recorder/base/state-slices.h"

enum {
  NEARLY_ALL = 16 /* all but one such part */
};

typedef struct {
  /* RUNNING is with the GVL, GC is in its own stall, and UNKNOWN is closed. Where hand-overs are
   * not announced, RUNNING is all the rest. */
  TmThreadState state;
  TmThreadState guess; /* there: what its present stay is nearly all of, if anything */
  uint64_t since;      /* the totals reach to here */
  uint64_t stalled;    /* the process's, at that time */
  uint64_t gc_waited;
  TmStateTotals totals;
  TmCpuMeter meter;
  TmSlicer slicer;
} Account;

static size_t part_offset;
static pthread_key_t native_key; /* its TmRubyThread, which may since have been reused */

static struct Gvl {
  TmRubyThread *holder;
  TmRubyThread *last_holder;
  /* Ready, with no thread in its way. It stays blocked: only the system keeps it waiting. */
  TmRubyThread *claimant;
  uint32_t n_waiting;
  uint64_t stalled;     /* in the stalls that are over */
  uint64_t stall_start; /* 0 outside one */
} gvl;

static Account *account_of(const TmRubyThread *thread)
{
  return (Account *)(thread->parts + part_offset);
}

static uint64_t excess(uint64_t a, uint64_t b)
{
  return a > b ? a - b : 0;
}

static uint64_t stalled_until(uint64_t time)
{
  return gvl.stalled + (gvl.stall_start ? excess(time, gvl.stall_start) : 0);
}

static void add(Account *account, TmThreadState state, uint64_t duration)
{
  account->totals.ns[state] += duration;
  tm_slicer_add(&account->slicer, state, duration);
}

static void add_wait_for_gvl(Account *account, uint64_t span, uint64_t now)
{
  uint64_t free_of_gc = excess(span, excess(stalled_until(now), account->stalled));
  add(account, TM_THREAD_GVL, free_of_gc);
  add(account, TM_THREAD_GC, span - free_of_gc);
  account->gc_waited += span - free_of_gc;
}

/* A stay is then a series of spans that are all waiting, or nearly all running. */
static void add_by_clock(TmRubyThread *thread, uint64_t span, uint64_t ran, bool is_current)
{
  Account *account = account_of(thread);
  uint64_t lost = span - ran;
  uint64_t queued =
      tm_cpu_meter_take_queued(&account->meter, thread->system_id, ran, lost, is_current);
  TmThreadState guess = ran + queued == 0                    ? TM_THREAD_WAITING
                        : lost - queued <= span / NEARLY_ALL ? TM_THREAD_RUNNING
                                                             : TM_THREAD_UNKNOWN;
  if (guess != account->guess || !guess)
    tm_slicer_end_stay(&account->slicer);
  account->guess = guess;
  add(account, TM_THREAD_RUNNING, ran);
  add(account, TM_THREAD_DESCHEDULED, queued);
  add(account, TM_THREAD_WAITING, lost - queued);
}

static void add_metered(TmRubyThread *thread, uint64_t span, uint64_t now, bool is_current)
{
  Account *account = account_of(thread);
  uint64_t ran = tm_cpu_meter_take(&account->meter, span, now, is_current);
  if (account->state == TM_THREAD_GC) {
    if (!tm_states_are_announced())
      tm_cpu_meter_take_queued(&account->meter, thread->system_id, ran, span - ran, is_current);
    add(account, TM_THREAD_GC, span);
  } else if (tm_states_are_announced()) {
    add(account, TM_THREAD_RUNNING, ran);
    add(account, TM_THREAD_DESCHEDULED, span - ran);
  } else {
    add_by_clock(thread, span, ran, is_current);
  }
}

static void advance(TmRubyThread *thread, uint64_t now, bool is_current)
{
  Account *account = account_of(thread);
  uint64_t span = excess(now, account->since);
  if (span == 0 || !account->state)
    return;
  if (account->state == TM_THREAD_BLOCKED)
    add(account, TM_THREAD_BLOCKED, span);
  else if (account->state == TM_THREAD_GVL)
    add_wait_for_gvl(account, span, now);
  else
    add_metered(thread, span, now, is_current);
  account->since = now;
  account->stalled = stalled_until(now);
}

static void enter(TmRubyThread *thread, TmThreadState state, uint64_t now, bool is_current)
{
  Account *account = account_of(thread);
  if (!account->state || account->state == state)
    return;
  advance(thread, now, is_current);
  tm_slicer_end_stay(&account->slicer);
  gvl.n_waiting += (state == TM_THREAD_GVL) - (account->state == TM_THREAD_GVL);
  account->state = state;
}

static void hand_over(TmRubyThread *thread, TmThreadState state, uint64_t now, bool is_current)
{
  if (gvl.claimant == thread)
    gvl.claimant = NULL;
  if (gvl.holder == thread)
    gvl.holder = NULL;
  if (state == TM_THREAD_RUNNING)
    gvl.holder = gvl.last_holder = thread;
  enter(thread, state, now, is_current);
  TM_TELL_SOURCES(change_state, thread, state);
}

void tm_states_note_ready(TmRubyThread *thread)
{
  TmThreadState state = account_of(thread)->state;
  if (!state || state == TM_THREAD_GVL || gvl.claimant == thread)
    return;
  if (gvl.holder || gvl.claimant || gvl.n_waiting > 0)
    hand_over(thread, TM_THREAD_GVL, tm_now(), false);
  else
    gvl.claimant = thread;
}

void tm_states_note_resumed(TmRubyThread *thread)
{
  uint64_t now = tm_now();
  /* Ruby 3.2 announces no suspension for a thread that it preempts. */
  if (gvl.holder && gvl.holder != thread && (thread || !tm_vm.has_ractors))
    hand_over(gvl.holder, TM_THREAD_GVL, now, false);
  if (gvl.claimant && gvl.claimant != thread && (thread || !tm_vm.has_ractors))
    hand_over(gvl.claimant, TM_THREAD_GVL, now, false);
  if (!thread || !account_of(thread)->state || gvl.holder == thread)
    return;
  hand_over(thread, TM_THREAD_RUNNING, now, true);
  tm_cpu_meter_start(&account_of(thread)->meter, now);
}

/* From 3.3, Ruby announces a suspension before it finds that the thread need not sleep after all,
 * and then no resumption. */
static void revoke_suspension(TmRubyThread *thread)
{
  Account *account = account_of(thread);
  if (account->state == TM_THREAD_BLOCKED && gvl.last_holder == thread)
    hand_over(thread, TM_THREAD_RUNNING, account->since, true);
}

void tm_states_note_suspended(TmRubyThread *thread)
{
  revoke_suspension(thread);
  if (gvl.holder == thread)
    hand_over(thread, TM_THREAD_BLOCKED, tm_now(), true);
}

static void take_as_running(TmRubyThread *thread)
{
  revoke_suspension(thread);
  if (gvl.holder != thread && tm_states_are_announced())
    tm_states_note_resumed(thread);
}

void tm_states_confirm_running(TmRubyThread *thread)
{
  if (gvl.holder == thread || !tm_states_are_announced())
    return;
  tm_lock();
  take_as_running(thread);
  tm_unlock();
}

void tm_states_expect_stall(TmRubyThread *thread)
{
  tm_lock();
  advance(thread, tm_now(), true);
  tm_unlock();
}

void tm_states_begin_stall(TmRubyThread *thread, uint64_t start)
{
  enter(thread, TM_THREAD_GC, start, true);
  gvl.stall_start = start;
}

static void end_stay_at(TmRubyThread *thread, uint64_t time)
{
  advance(thread, time, false);
  tm_slicer_end_stay(&account_of(thread)->slicer);
}

void tm_states_end_stall(TmRubyThread *thread, uint64_t end)
{
  if (gvl.n_waiting > 0 && end - gvl.stall_start >= TM_LONG_STAY_NS) {
    for (TmRubyThread *other = tm_threads; other; other = other->next) {
      if (account_of(other)->state == TM_THREAD_GVL) {
        end_stay_at(other, gvl.stall_start);
        end_stay_at(other, end);
      }
    }
  }
  gvl.stalled = stalled_until(end);
  gvl.stall_start = 0;
  enter(thread, TM_THREAD_RUNNING, end, true);
}

void tm_states_read(TmRubyThread *thread, uint64_t now, TmStateTotals *totals)
{
  take_as_running(thread);
  advance(thread, now, true);
  *totals = account_of(thread)->totals;
}

void tm_states_look(TmRubyThread *thread, uint64_t now, TmStateTotals *totals)
{
  advance(thread, now, false);
  *totals = account_of(thread)->totals;
}

uint64_t tm_states_gc_waited(const TmRubyThread *thread)
{
  const Account *account = account_of(thread);
  return account->gc_waited +
         (account->state == TM_THREAD_GVL ? excess(gvl.stalled, account->stalled) : 0);
}

TmRubyThread *tm_states_holder(void)
{
  return gvl.holder;
}

/* For one that another thread added. */
static TmRubyThread *meet_native_thread(void)
{
  pid_t system_id = tm_gettid();
  for (TmRubyThread *thread = tm_threads; thread; thread = thread->next) {
    Account *account = account_of(thread);
    if (thread->system_id == system_id && account->state && !account->meter.native) {
      account->meter.native = pthread_self();
      pthread_setspecific(native_key, thread);
      return thread;
    }
  }
  return NULL;
}

TmRubyThread *tm_states_native_thread(void)
{
  TmRubyThread *thread = pthread_getspecific(native_key);
  const Account *account = thread && thread->object ? account_of(thread) : NULL;
  if (account && account->state && pthread_equal(account->meter.native, pthread_self()))
    return thread;
  return tm_recorder.is_late ? meet_native_thread() : NULL;
}

void tm_states_prepare(void)
{
  part_offset = tm_threads_reserve_part(sizeof(Account));
  pthread_key_create(&native_key, NULL);
}

void tm_states_reset(void)
{
  gvl = (struct Gvl){0};
  tm_slicers_reset(tm_now());
}

static void open_for_another(TmRubyThread *thread)
{
  TmThreadState state = !tm_states_are_announced()           ? TM_THREAD_RUNNING
                        : thread->found_as == TM_FOUND_READY ? TM_THREAD_GVL
                                                             : TM_THREAD_BLOCKED;
  uint64_t now = tm_now();
  *account_of(thread) = (Account){state, .since = now, .slicer = {thread->number, now}};
  tm_cpu_meter_aim(&account_of(thread)->meter, thread->system_id, now);
  gvl.n_waiting += state == TM_THREAD_GVL;
}

void tm_states_open(TmRubyThread *thread)
{
  if (thread->found_as != TM_FOUND_RUNNING) {
    open_for_another(thread);
    return;
  }
  /* Ruby reuses the native thread of one that has ended, and so its CPU clock. */
  TmRubyThread *earlier = tm_states_are_announced() ? NULL : tm_states_native_thread();
  if (earlier && earlier != thread)
    tm_states_close_late(earlier);
  pthread_setspecific(native_key, thread);

  Account *account = account_of(thread);
  uint64_t now = tm_now();
  *account = (Account){TM_THREAD_RUNNING, .since = now, .totals = account->totals,
                       .gc_waited = account->gc_waited, .slicer = {thread->number, now}};
  tm_cpu_meter_start(&account->meter, now);
  if (!tm_states_are_announced())
    tm_cpu_meter_start_queued(&account->meter, thread->system_id);
  gvl.holder = gvl.last_holder = thread;
}

void tm_states_after_fork(TmRubyThread *thread)
{
  Account *account = account_of(thread);
  uint64_t now = tm_now();
  account->totals.ns[TM_THREAD_RUNNING] += excess(now, account->since);
  tm_states_reset();
  tm_states_open(thread);
}

static void close_at(TmRubyThread *thread, uint64_t time)
{
  if (!account_of(thread)->state)
    return;
  hand_over(thread, TM_THREAD_UNKNOWN, time, false);
  if (gvl.last_holder == thread)
    gvl.last_holder = NULL;
  if (tm_recorder.phase == TM_PHASE_RECORDING)
    tm_slicer_close(&account_of(thread)->slicer);
}

void tm_states_close(TmRubyThread *thread)
{
  close_at(thread, tm_now());
}

/* It lived at least as long as it ran. */
void tm_states_close_late(TmRubyThread *thread)
{
  Account *account = account_of(thread);
  TmCpuMeter meter = account->meter;
  uint64_t now = tm_now();
  if (account->state)
    close_at(thread, account->since + tm_cpu_meter_take(&meter, now - account->since, now, false));
}

/* By its first fiber: another's stack is gone a moment before Ruby announces the switch from it. */
static bool has_ended(const TmRubyThread *thread)
{
  const TmFiber *fiber = thread->fiber;
  while (fiber->resumer)
    fiber = fiber->resumer;
  return !fiber->context->stack;
}

uint32_t tm_states_poll(uint64_t now)
{
  uint32_t count = 0;
  for (TmRubyThread *thread = tm_threads; thread; thread = thread->next, count++) {
    if (has_ended(thread))
      tm_states_close_late(thread);
    advance(thread, now, false);
  }
  return count;
}

void tm_states_flush(void)
{
  uint64_t now = tm_now();
  tm_states_poll(now);
  for (TmRubyThread *thread = tm_threads; thread; thread = thread->next)
    if (account_of(thread)->state)
      tm_slicer_flush(&account_of(thread)->slicer);
  tm_slicers_end_flush(now);
}
