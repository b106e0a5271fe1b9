/* Finds web requests, jobs and queries in an unedited program.
 *
 * It looks at each class as its `class` statement ends. That replaces none of Ruby's methods, and
 * costs a program without frameworks a few comparisons for each class. */
#include "recorder/base/job-requests.h"
#include "recorder/base/recorder.h"
#include "recorder/base/source.h"
#include "recorder/base/spool-writer.h"
#include "recorder/code/bodies.h"
#include "recorder/code/code-hooks.h"
#include "recorder/code/method-tables.h"
#include "recorder/frameworks/names.h"
#include "recorder/frameworks/rack-apps.h"
#include "recorder/frameworks/targets.h"

/* How long a missing method may take to come, in a later statement for the same class. */
static const uint64_t PATIENCE_NS = 5000000000;

static _Atomic uint64_t last_loading_time; /* while a target was missing */

static void inspect(VALUE module, VALUE body)
{
  tm_framework_targets_arm(module);
  tm_rack_apps_inspect(module, body);
}

static void inspect_existing(VALUE module, void *unused)
{
  inspect(module, 0);
}

static void on_class_end(VALUE data, const TmEvent *event)
{
  if (!tm_recording() || !tm_thread_of(event) || !tm_is_module(event->self))
    return;
  inspect(event->self, event->frame->iseq);
  tm_code_hooks_commit();
  if (tm_framework_targets_are_missing())
    last_loading_time = tm_now();
}

static VALUE find_frameworks(VALUE native, VALUE probe)
{
  if (!tm_recorder.control->requests)
    return tm_vm.nil;
  if (!tm_code_hooks_listen(tm_watched_on_event) || !tm_bodies_check_layout(probe)) {
    tm_spool_notice(TM_NOTICE_NO_FRAMEWORKS, 0, ruby_version);
    return tm_vm.nil;
  }
  tm_names_intern();
  tm_each_module(inspect_existing, NULL);
  if (tm_recorder.is_late)
    tm_rack_apps_find_served();
  tm_code_hooks_commit();
  tm_vm_add_hook(on_class_end, RUBY_EVENT_END);
  last_loading_time = tm_now();
  return tm_vm.nil;
}

static void prepare(VALUE native)
{
  rb_define_singleton_method(native, "find_frameworks", RUBY_METHOD(find_frameworks), 1);
}

static bool is_overdue(void)
{
  return tm_framework_targets_are_missing() && tm_now() > last_loading_time + PATIENCE_NS;
}

static void tick(TmWake *wake)
{
  if (wake->may_request && is_overdue())
    tm_job_request();
}

static void job(void)
{
  if (is_overdue())
    tm_framework_targets_report_missing();
}

static void take_reading(TmRubyThread *thread)
{
  if (thread)
    tm_framework_targets_report_missing();
}

static void stop(void)
{
  tm_vm_remove_hook(on_class_end);
  tm_watched_clear();
  tm_framework_targets_clear();
}

const TmSource tm_frameworks_source = {
    .prepare = prepare,
    .stop = stop,
    .tick = tick,
    .job = job,
    .take_reading = take_reading,
    .meet_call = tm_watched_meet_call,
};
