/* Where in a stack a request began. The frames above that, such as a load driver's or those of the
 * request that performs a job, are outside it. A session does not hold the depth, so it is told by
 * the methods through which each kind of request is entered. */
#pragma once

#include "core/session.h"

typedef struct TmRequestEntries TmRequestEntries;

/* `stacks` are the session's stacks or its triggers. Both are borrowed. */
TmRequestEntries *tm_request_entries_new(const TmSession *session, const TmStackTable *stacks);
void tm_request_entries_free(TmRequestEntries *entries);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmRequestEntries, tm_request_entries_free)

/* Whether `frame`, a caller of `node`, is outside the request in which `node` was seen. */
gboolean tm_frame_is_outside(TmRequestEntries *entries, const TmRequestSlice *request, guint32 node,
                             guint32 frame);
