/* A collector on a label cannot switch collection ON before the request has that label. */
#pragma once

#include "analysis/profile/request-set.h"

/* Whether collection was normally OFF, with a Collect on a label. */
gboolean tm_session_awaits_labels(const TmSession *session);

/* The part of those requests' time, between `from` and `to`, that has no stacks for that reason. */
double tm_unlabelled_share(const TmSession *session, const TmRequestSet *requests, double from,
                           double to);

/* A sentence on such a share; NULL if it is too small to matter. */
char *tm_describe_unlabelled_share(double share, gboolean of_slowest);
