/* Makes a request of each job, labelled with its class. */
#pragma once

#include "recorder/frameworks/watched.h"

extern const TmHandler TM_SIDEKIQ_JOB; /* is given the job's Hash */
extern const TmHandler TM_ACTIVE_JOB;
