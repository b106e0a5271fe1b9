/* What a page is about, and what that means for the session in hand. */
#pragma once

#include "core/session.h"

typedef enum {
  TM_SUBJECT_NONE, /* works without a session */
  TM_SUBJECT_ANY,
  TM_SUBJECT_GC,
  TM_SUBJECT_REQUESTS,
  TM_SUBJECT_METHODS,
  TM_SUBJECT_MEMORY,
} TmSubject;

typedef enum {
  TM_READY,
  TM_AWAITING_RECORDING,
  TM_LACKS_SESSION,
  TM_LACKS_DATA,
} TmReadiness;

/* FALSE for a file in which nothing was found, or nothing but data on memory. A recording has at
 * least its process. */
gboolean tm_session_has_data(const TmSession *session);

/* What to show first. `session` may be NULL. */
TmSubject tm_session_main_subject(const TmSession *session);

/* `session` may be NULL. A session with data on other subjects only is ready too: the page can best
 * say how to get its own. While `recording`, a finished session is an earlier one. */
TmReadiness tm_subject_readiness(TmSubject subject, const TmSession *session, gboolean recording);
