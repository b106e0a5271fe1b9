#include "recorder/objects/objects.h"

#include "recorder/base/job-requests.h"
#include "recorder/base/open-requests.h"
#include "recorder/base/recorder.h"
#include "recorder/base/source.h"
#include "recorder/base/spare-stack.h"
#include "recorder/base/spool-writer.h"
#include "recorder/base/stack-walk.h"
#include "recorder/base/texts.h"
#include "recorder/objects/followed.h"
#include "recorder/objects/marks.h"
#include "recorder/objects/shapes.h"

#include <errno.h>

enum {
  LOOK_PERIOD_NS = 50000000,
  LOOK_SHARE = 400, /* looks take at most one part in this many of the time */
};

typedef struct {
  TmRubyThread *thread;
  VALUE object;
  TmSiteShare share;
} Choice;

static bool is_possible, is_enabled, is_exiting;
static atomic_bool has_objects, is_look_due;
static _Atomic uint64_t next_look;

bool tm_objects_are_sampled(void)
{
  return is_enabled;
}

static void take_sample(void *data)
{
  const Choice *choice = data;
  uint64_t now = tm_now();
  TmNodeId node = tm_walk_collected_stack(choice->thread, 0);
  TmText *text = node ? tm_text_of_class(tm_object_class_name(choice->object)) : NULL;
  if (!text)
    return;
  tm_lock();
  tm_tree_flush_nodes();
  uint32_t class_name = tm_text_number(text);
  TM_WRITE(TM_RECORD_OBJECT, node, now, class_name, tm_followed_next_id(), choice->share.weight,
           tm_requests_tag(choice->thread));
  tm_unlock();
  tm_followed_add(choice->object, class_name, choice->share);
  tm_sites_note_sample(&choice->share, now, tm_followed_fullness());
  atomic_store_explicit(&has_objects, true, memory_order_relaxed);
}

void tm_objects_see(const TmEvent *event)
{
  if (!tm_recording() || tm_paused() || is_exiting || tm_followed_has_ended())
    return;
  Choice choice = {tm_thread_of(event), event->data};
  if (!choice.thread || !choice.thread->on || choice.thread->own_code ||
      !tm_sites_choose(event, &choice.share))
    return;
  int saved = errno;
  tm_on_spare_stack(take_sample, &choice);
  errno = saved;
}

/* Runs after the program's own at_exit blocks. */
static void note_exit(VALUE unused)
{
  is_exiting = true;
  if (!tm_recording() || !is_enabled)
    return;
  tm_followed_measure_all();
  tm_followed_note_exit();
}

static bool is_wanted(void)
{
  const TmControl *control = tm_recorder.control;
  return control->heap || (control->allocations && (control->trace || control->sample));
}

static void prepare(VALUE native)
{
  tm_texts_prepare_classes();
  is_possible = tm_marks_init();
  tm_followed_prepare();
  rb_set_end_proc(note_exit, tm_vm.nil);
}

static void open_session(void)
{
  is_enabled = is_wanted() && is_possible && tm_followed_init(tm_recorder.control->heap);
}

static void stop(void)
{
  is_enabled = has_objects = is_look_due = false;
  next_look = 0;
  tm_followed_stop();
}

static void begin(void)
{
  if (is_enabled)
    tm_followed_begin();
  else if (is_wanted())
    tm_spool_notice(TM_NOTICE_NO_OBJECTS, 0, ruby_version);
  if (is_enabled && tm_vm.has_ractors)
    tm_followed_end();
}

static void start(void)
{
  begin();
  if (is_enabled && tm_vm.has_ractors && tm_recorder.control->heap)
    tm_spool_notice(TM_NOTICE_OBJECTS_RACTOR, 0, NULL);
}

static void tick(TmWake *wake)
{
  if (!has_objects || wake->now < next_look || !wake->may_request ||
      tm_recorder.phase != TM_PHASE_RECORDING)
    return;
  next_look = wake->now + LOOK_PERIOD_NS;
  is_look_due = true;
  tm_job_request();
}

static void job(void)
{
  if (!is_look_due || !atomic_exchange(&is_look_due, false) || is_exiting)
    return;
  uint64_t began = tm_clock_ns(CLOCK_THREAD_CPUTIME_ID);
  has_objects = tm_followed_look();
  uint64_t rest = (tm_clock_ns(CLOCK_THREAD_CPUTIME_ID) - began) * LOOK_SHARE;
  next_look = tm_now() + (rest > LOOK_PERIOD_NS ? rest : LOOK_PERIOD_NS);
}

/* For the ways of ending that run no at_exit block. */
static void take_reading(TmRubyThread *thread)
{
  if (thread && !is_exiting)
    tm_followed_measure_all();
}

static void end_marking(void)
{
  if (is_enabled)
    tm_followed_end_marking();
}

/* A GC in another Ractor is not announced to this one. */
static void meet_ractor(void)
{
  if (!is_enabled || !tm_recording())
    return;
  tm_followed_measure_all();
  if (tm_recorder.control->heap)
    tm_spool_notice(TM_NOTICE_OBJECTS_RACTOR, 0, NULL);
  tm_followed_end();
}

const TmSource tm_objects_source = {
    .prepare = prepare,
    .open = open_session,
    .start = start,
    .fork = begin,
    .stop = stop,
    .tick = tick,
    .job = job,
    .take_reading = take_reading,
    .meet_ractor = meet_ractor,
    .end_marking = end_marking,
};
