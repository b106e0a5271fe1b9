/* What a request's thread did while the request's fiber was suspended, as under a fiber scheduler.
 * The request has no samples for that time: they are those of the fibers that ran. */
#pragma once

#include "analysis/profile/gvl-holders.h"

/* Without this, a stray sample from beside a request could pass for another fiber's. */
gboolean tm_session_switches_fibers(const TmSession *session);

/* The other fibers that kept the thread busy during the waits of the requests in `rows` (guint32)
 * of TM_SLICE_REQUEST. `waited` is all their time blocked or in unsplit waiting. */
TmGvlHolders *tm_find_other_fibers(const TmSession *session, const GArray *rows);

/* Whether some of the requests are seen to have been suspended for much of their time. */
gboolean tm_requests_were_suspended(const TmSession *session, const TmRequestSet *requests);
