/* Has Ruby run the recorder's job. A request has two halves: the job is queued, and a thread is
 * told to look at the queue. Ruby's API does both at once, for a thread of its own choice. The
 * sampler needs them apart, to tell the right thread at an exact moment. */
#pragma once

#include "recorder/base/vm.h"

/* Call once, on a Ruby thread. False if Ruby has no room for the job. */
bool tm_jobs_init(void (*job)(void *unused));

/* Both halves. Safe from any thread, and straight after a fork. */
void tm_job_request(void);

/* The first half alone. For the ticker only. */
void tm_job_queue(void);

/* While another job stays in Ruby's queue, requests bypass that queue, which is not safe to add to
 * as often as it is then emptied. That job must call the second. The first needs the lock. */
void tm_jobs_bypass_queue(bool bypass);
void tm_job_run_if_requested(void);

/* The calling Ruby thread's, in whose name Ruby takes its requests; NULL if unknown. */
const TmContext *tm_job_own_context(void);

/* Tells `context` to look, and returns where its innermost frame was at that moment. From then on,
 * none of its Ruby methods can return without running the job. */
TmLevel tm_job_announce(const TmContext *context);
