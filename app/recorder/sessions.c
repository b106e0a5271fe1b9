#include "recorder/sessions.h"

#include "recorder/base/adoption.h"
#include "recorder/base/folder-access.h"
#include "recorder/base/gc-state.h"
#include "recorder/base/gvl-hooks.h"
#include "recorder/base/peak-rss.h"
#include "recorder/base/regions.h"
#include "recorder/base/source.h"
#include "recorder/base/spool-writer.h"
#include "recorder/base/texts.h"
#include "recorder/lifecycle.h"
#include "recorder/process-facts.h"
#include "recorder/shutdown.h"
#include "recorder/ticker.h"
#include "recorder/warden.h"

#include <errno.h>

enum {
  TYPE_MASK = 0x1f,
  TYPE_OBJECT = 0x01,
  RUBY_STACK_NEEDED = 4 << 10, /* bytes */
};

static VALUE ruby_half;

void tm_sessions_prepare(VALUE module)
{
  ruby_half = module;
  rb_gc_register_mark_object(module);
}

/* Otherwise Ruby is in the middle of a throw, or of ending the thread, and that would be lost. */
static bool is_error_plain(void)
{
  VALUE error = rb_errinfo();
  return !tm_is_true(error) || (!(error & 7) && (*(const VALUE *)error & TYPE_MASK) == TYPE_OBJECT);
}

/* An overflow half-way would leave some hooks behind. */
static bool has_stack_to_spare(void)
{
  const TmVmFrame *frame = tm_vm_current_context()->frame;
  return !ruby_stack_check() && (uintptr_t)frame > (uintptr_t)frame->sp + RUBY_STACK_NEEDED;
}

bool tm_sessions_may_change(void)
{
  return tm_vm_current_context()->thread->ractor == tm_vm_main_thread()->ractor &&
         has_stack_to_spare() && is_error_plain();
}

static VALUE stop_sources(VALUE unused)
{
  TM_TELL_SOURCES(stop);
  return tm_vm.nil;
}

static void drop_tables(void)
{
  tm_lock();
  tm_spool_close();
  tm_regions_stop();
  tm_tree_stop();
  tm_texts_stop();
  tm_access_leave();
  tm_recorder.phase = TM_PHASE_IDLE;
  tm_unlock();
}

static void take_down(void)
{
  tm_threads_stop();
  tm_vm_run_undisturbed(stop_sources, 0);
  tm_gvl_hooks_stop();
  drop_tables();
  tm_warden_dismiss();
}

void tm_session_clear_away(void)
{
  if (tm_recorder.phase == TM_PHASE_ENDED && !tm_ticker_is_there() && !tm_recorder_has_finished())
    take_down();
}

static VALUE conclude(VALUE unused)
{
  tm_spool_notice(TM_NOTICE_RUNS_ON, 0, NULL);
  tm_recorder_write_end();
  return tm_vm.nil;
}

void tm_session_conclude(void)
{
  tm_vm_run_undisturbed(conclude, 0);
}

static VALUE set_up(VALUE folder)
{
  TM_TELL_SOURCES(open);
  VALUE failure = rb_funcallv(ruby_half, rb_intern("install"), 0, NULL);
  if (tm_is_true(failure)) {
    tm_access_decline((const char *)folder, tm_string_text(failure));
    return tm_vm.nil;
  }
  tm_shutdown_watch();
  tm_threads_start();
  if (!tm_adopt_threads()) {
    tm_recorder.control->write_errno = ENOMEM;
    return tm_vm.nil;
  }
  tm_gc_count_allocations_from_now();
  TM_TELL_SOURCES(start);
  tm_peak_rss_begin();
  tm_recorder.cpu_before = tm_recorder.is_late ? tm_clock_ns(CLOCK_PROCESS_CPUTIME_ID) : 0;
  tm_lock();
  /* The GCs of all that went unannounced. */
  tm_vm.epoch++;
  tm_facts_write(rb_gc_count());
  tm_recorder.phase = TM_PHASE_RECORDING;
  tm_unlock();
  return tm_vm.nil;
}

static bool open_tables(TmArrival arrival)
{
  if (!tm_tree_init() || !tm_regions_init()) {
    tm_recorder.control->write_errno = ENOMEM;
    return false;
  }
  if (!tm_spool_open())
    return false;
  if (arrival != TM_ARRIVAL_LATE)
    tm_spool_hold_life();
  return true;
}

static void begin(const char *folder, const char *pass, TmArrival arrival)
{
  if (!tm_access_enter(folder, pass))
    return;
  tm_recorder.is_late = arrival == TM_ARRIVAL_LATE;
  tm_recorder.out_of_memory = false;
  tm_vm.epoch++;
  if (tm_recorder_is_unwanted() || !open_tables(arrival)) {
    drop_tables();
    return;
  }
  if (!tm_vm_run_undisturbed(set_up, (VALUE)folder))
    tm_access_decline(folder, "an error as recording began");
  if (tm_recorder.phase == TM_PHASE_RECORDING)
    tm_recorder_get_going(arrival != TM_ARRIVAL_WITH_PROGRAM);
  else
    take_down();
}

void tm_session_begin(const char *folder, const char *pass, TmArrival arrival)
{
  int saved = errno;
  tm_session_clear_away();
  if (tm_shutdown_has_begun())
    tm_access_decline(folder, "exiting");
  else if (tm_recorder.phase == TM_PHASE_IDLE)
    begin(folder, pass, arrival);
  else if (tm_recorder.phase != TM_PHASE_ENDED && !tm_access_is_in(folder)) /* else it asks again */
    tm_access_decline(folder, "already being recorded");
  errno = saved;
}
