#include "recorder/frameworks/jobs.h"

#include "format/record.h"
#include "recorder/base/names.h"
#include "recorder/base/requests.h"
#include "recorder/code/values.h"

#include <stdio.h>

/* A job's note: Sidekiq has begun it for an Active Job, which has yet to be performed. */
enum {
  AWAITS_ACTIVE_JOB = 1
};

static const char NO_NAME[] = "(anonymous)";

static void enter_sidekiq(const TmWatchedCall *call)
{
  TmBytes wrapped = tm_bytes_of(tm_hash_value(call->argument, "wrapped"));
  TmBytes name = wrapped.start ? wrapped : tm_bytes_of(tm_hash_value(call->argument, "class"));
  char label[TM_TEXT_MAX];
  snprintf(label, sizeof label, "%.*s", (int)name.length, name.start ? name.start : "");
  tm_request_begin(call->thread, TM_REQUEST_JOB, *label ? label : NO_NAME, call->level);
  TmFoundRequest *job = tm_request_innermost(call->thread);
  if (job && job->level == call->level && wrapped.start)
    job->note = AWAITS_ACTIVE_JOB;
}

static void enter_active_job(const TmWatchedCall *call)
{
  TmFoundRequest *outer = tm_request_innermost(call->thread);
  if (outer && outer->kind == TM_REQUEST_JOB && outer->note == AWAITS_ACTIVE_JOB) {
    outer->note = 0;
    return;
  }
  const char *name = tm_name_of_module(rb_obj_class(call->event->self));
  tm_request_begin(call->thread, TM_REQUEST_JOB, name ? name : NO_NAME, call->level);
}

const TmHandler TM_SIDEKIQ_JOB = {enter_sidekiq, tm_watched_end_request, .is_replayed = true};
const TmHandler TM_ACTIVE_JOB = {enter_active_job, tm_watched_end_request, .is_replayed = true};
