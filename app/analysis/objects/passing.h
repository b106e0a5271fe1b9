/* Objects that are alive at a census only because their request is in progress. Few of them are
 * sampled, so each stands for many, and a handful would swamp a leak. */
#pragma once

#include "analysis/objects/census.h"

/* By request id, when it ended, or the outermost one around it. 0 for a request that takes much
 * of the recording, since what that holds may well be the leak. */
GArray *tm_request_ends_new(const TmSession *session);

/* Whether its request was in progress at `time`, and no later census shows that it outlived that.
 * `censuses` are its process's. */
gboolean tm_object_is_passing(const GArray *request_ends, const GArray *censuses,
                              const TmObjectSample *object, double time);
